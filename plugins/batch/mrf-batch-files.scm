; How a batch reads and writes pictures.

(define (mrf-layers image) (vector->list (cadr (gimp-image-get-layers image))))
(define (mrf-true? values) (= (car values) TRUE))
(define (mrf-size image) (list (car (gimp-image-width image)) (car (gimp-image-height image))))

(define (mrf-with-image image work)
  (mrf-protect (lambda () (work image)) (lambda () (gimp-image-delete image))))

; The text of an image's parasite, up to its first zero byte, or #f.
(define (mrf-parasite image name)
  (and (member name (cadr (gimp-image-get-parasite-list image)))
       (caddar (gimp-image-get-parasite image name))))

;; Reading

; GIMP's loaders return what they could read of a damaged file, and only print a line about it.
(define mrf-signs-of-damage
  '("Premature end" "premature end" "Corrupt JPEG data: bad" "Corrupt JPEG data: found marker"
    "Error loading PNG" "is corrupt" "be corrupt" "Read error" "EOF" "nexpected end" "runcated"))

(define (mrf-damage lines)
  (let ((found (mrf-filter (lambda (line)
                             (pair? (mrf-filter (lambda (sign) (mrf-find sign line))
                                                mrf-signs-of-damage)))
                           lines)))
    (and (pair? found) (car found))))

(define (mrf-load job role)
  (let* ((link (mrf-path job (mrf-get job role)))
         (noun (if (eq? role 'input) "file" (mrf-text role " file")))
         (fail (lambda (trouble cause)
                 (mrf-fail "The " noun trouble " (" (mrf-replace cause link noun) ")."))))
    (mrf-messages)
    (let* ((image (mrf-try (lambda () (car (gimp-file-load RUN-NONINTERACTIVE link link)))
                           (lambda (cause) (fail " is damaged, or no picture" cause))))
           (damage (mrf-damage (mrf-messages))))
      (when damage
        (gimp-image-delete image)
        (fail " is damaged" damage))
      image)))

(define (mrf-layered? name)
  (member (car (last-pair (mrf-split name "."))) '("xcf" "psd")))

; Scanners and GIMP itself add a small preview to a TIFF, as a further page.
(define (mrf-remove-previews image)
  (let* ((layers (mrf-layers image))
         (width (lambda (layer) (car (gimp-drawable-width layer))))
         (widest (apply max (map width layers))))
    (for-each (lambda (layer)
                (if (<= (* 2 (width layer)) widest) (gimp-image-remove-layer image layer)))
              layers)))

; The job's input, mask or reference, as a grey or RGB image with nothing selected.
(define (mrf-open job role)
  (let ((image (mrf-load job role)))
    (gimp-image-undo-disable image)
    (if (mrf-parasite image "tiff-save-options") (mrf-remove-previews image))
    (let ((count (length (mrf-layers image)))
          (floating (car (gimp-image-get-floating-sel image))))
      (when (and (> count 1) (not (mrf-layered? (mrf-get job role))))
        (gimp-image-delete image)
        (mrf-fail "The " role " has " count " pages or frames. Give each a file of its own."))
      (if (> floating 0) (gimp-floating-sel-anchor floating)))
    (if (= (car (gimp-image-base-type image)) INDEXED) (gimp-image-convert-rgb image))
    (gimp-selection-none image)
    image))

(define (mrf-add-on-top image layer)
  (gimp-image-insert-layer image layer 0 0)
  layer)

(define (mrf-add-visible image)
  (mrf-add-on-top image (car (gimp-layer-new-from-visible image image "Merged"))))

; The layer that holds the picture: the only one, or a new one of what the canvas shows.
(define (mrf-picture job role image)
  (if (mrf-layered? (mrf-get job role)) (mrf-add-visible image) (car (mrf-layers image))))

; Calls (work other layer) with the job's mask or reference, which must be of the image's size.
(define (mrf-with-companion job role image work)
  (mrf-with-image
   (mrf-open job role)
   (lambda (other)
     (let ((words (lambda (size) (mrf-text (car size) "x" (cadr size)))))
       (unless (equal? (mrf-size other) (mrf-size image))
         (mrf-fail "The picture is " (words (mrf-size image)) ", but its " role " file is "
                   (words (mrf-size other)) ".")))
     (work other (mrf-picture job role other)))))

(define (mrf-add-copy image layer name)
  (let ((copy (mrf-add-on-top image (car (gimp-layer-new-from-drawable layer image)))))
    (gimp-item-set-name copy name)
    copy))

;; Writing

(define (mrf-without-alpha layer)
  (when (mrf-true? (gimp-drawable-has-alpha layer))
    (gimp-context-set-background '(255 255 255))
    (gimp-layer-flatten layer))
  layer)

; A second round of JPEG should cost less than the first did. Byte 1 holds the input's quality.
(define (mrf-jpeg-quality image)
  (let ((settings (mrf-parasite image "jpeg-settings")))
    (if (and settings (> (string-length settings) 1))
        (max 92 (min 100 (char->integer (string-ref settings 1))))
        95)))

; That of a TIFF input, if it is lossless and takes any picture, and else Deflate.
(define (mrf-tiff-compression image)
  (let ((settings (mrf-parasite image "tiff-save-options")))
    (case (and settings (if (equal? settings "") 0 (char->integer (string-ref settings 0))))
      ((1) 0)
      ((5) 1)
      (else 3))))

; GIMP would write the comment over the Exif caption.
(define (mrf-take-comment image)
  (let ((comment (mrf-parasite image "gimp-comment")))
    (if comment (gimp-image-detach-parasite image "gimp-comment"))
    (or comment "")))

; The TIFF exporter takes no plain name.
(define (mrf-uri file)
  (string-append "file://" (mrf-replace (mrf-replace (mrf-replace file "%" "%25") "#" "%23")
                                        "?" "%3F")))

; Higher levels take several times as long, to save a few percent of a photograph.
(define mrf-png-compression 3)

; `quality` is #f unless the user chose one.
(define (mrf-export format image layer file quality)
  (let ((save (lambda (procedure . settings)
                (apply procedure RUN-NONINTERACTIVE image layer file file settings)))
        (is (lambda names (member format names))))
    (if (is "jpg" "pnm") (mrf-without-alpha layer))
    (if (is "tif" "webp" "heic" "avif") (mrf-take-comment image))
    (cond ((is "jpg") (save file-jpeg-save (/ (or quality (mrf-jpeg-quality image)) 100) 0 TRUE FALSE
                            (mrf-take-comment image) 2 TRUE 0 0))
          ((is "png") (save file-png-save2 FALSE mrf-png-compression FALSE
                            (if (mrf-parasite image "gamma") TRUE FALSE) FALSE TRUE FALSE TRUE TRUE))
          ((is "tif") (file-tiff-save2 RUN-NONINTERACTIVE image layer (mrf-uri file) file
                                       (mrf-tiff-compression image) TRUE))
          ((is "xcf") (save gimp-xcf-save))
          ((is "psd") (save file-psd-save 0 0))
          ((is "webp") (save file-webp-save 0 (if quality FALSE TRUE) (or quality 50) 100 FALSE FALSE
                             FALSE 0 TRUE TRUE TRUE 0 FALSE))
          ((is "heic") (save file-heif-save (or quality 90) FALSE))
          ((is "avif") (save file-heif-av1-save (or quality 90) FALSE))
          ((is "exr") (save file-exr-save))
          ((is "pnm") (save file-pnm-save TRUE))
          ((is "bmp") (save file-bmp-save))
          ((is "gif")
           (unless (= (car (gimp-image-get-precision image)) PRECISION-U8-GAMMA)
             (gimp-image-convert-precision image PRECISION-U8-GAMMA))
           (gimp-image-convert-indexed image CONVERT-DITHER-FS CONVERT-PALETTE-GENERATE 255 FALSE
                                       FALSE "")
           (save file-gif-save FALSE FALSE 0 0)))))

(define (mrf-keeps-layers? job) (mrf-layered? (mrf-get job 'format)))

; Some exporters write every layer, whichever they are given.
(define (mrf-keep-only image layer)
  (gimp-image-reorder-item image layer 0 0)
  (for-each (lambda (other) (gimp-image-remove-layer image other)) (cdr (mrf-layers image)))
  (gimp-item-set-visible layer TRUE)
  (gimp-image-resize-to-layers image))

(define (mrf-save job image layer)
  (let* ((batch (mrf-get job 'batch))
         (quality (mrf-get batch 'quality))
         (file (mrf-path job (string-append "scratch/result." (mrf-get job 'format)))))
    (unless (mrf-keeps-layers? job) (mrf-keep-only image layer))
    (mrf-protect
     (lambda ()
       (mrf-try (lambda ()
                  (mrf-export (mrf-get job 'format) image layer file (and (> quality 0) quality)))
                (lambda (cause)
                  (mrf-batch-check file)
                  (mrf-fail "Cannot write the result ("
                            (mrf-replace cause file (mrf-get job 'output-name)) ").")))
       (mrf-batch-publish file (mrf-path job (mrf-get job 'output))
                          (if (mrf-get batch 'replace?) "yes" "no")))
     (lambda () (file-delete file)))))

; Where a filter hides the merged layer that it read, the layers behind that have to be hidden.
(define (mrf-filter-and-save job image filter)
  (let* ((originals (mrf-layers image))
         (picture (mrf-picture job 'input image))
         (result (filter job image picture)))
    (when (and (mrf-keeps-layers? job) (not (memv picture originals)))
      (unless (mrf-true? (gimp-item-get-visible picture))
        (for-each (lambda (layer) (gimp-item-set-visible layer FALSE)) originals))
      (gimp-image-remove-layer image picture))
    (mrf-save job image result)))
