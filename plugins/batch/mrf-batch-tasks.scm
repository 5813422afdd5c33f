; The batch procedures, one for each filter.

(define (script-fu-mrf-batch-denoise files output method strength options saving)
  (mrf-run "denoise" method strength options saving files output "" ""
           (mrf-each-file
            (lambda (job image picture)
              (car (plug-in-mrf-denoise RUN-NONINTERACTIVE image picture method
                                        (mrf-get (mrf-get job 'batch) 'strength) options))))))

;; Inpaint

; Whether every pixel is at least half opaque.
(define (mrf-opaque? image layer)
  (gimp-image-select-item image CHANNEL-OP-REPLACE layer)
  (gimp-selection-sharpen image)
  (gimp-selection-invert image)
  (let ((opaque (mrf-true? (gimp-selection-is-empty image))))
    (gimp-selection-none image)
    opaque))

; A mask marks by paint of any colour if it has transparent parts, and else by being bright.
(define (mrf-select-mask job image)
  (mrf-with-companion
   job 'mask image
   (lambda (other layer)
     (when (or (not (mrf-true? (gimp-drawable-has-alpha layer))) (mrf-opaque? other layer))
       (gimp-drawable-threshold layer HISTOGRAM-VALUE 0.499 1)
       (gimp-layer-add-mask layer (car (gimp-layer-create-mask layer ADD-MASK-COPY))))
     (let* ((copy (mrf-add-copy image layer "Mask"))
            (mask (car (gimp-layer-get-mask copy))))
       (gimp-image-select-item image CHANNEL-OP-REPLACE (if (> mask 0) mask copy))
       (gimp-selection-sharpen image)
       (gimp-image-remove-layer image copy))))
  (if (mrf-true? (gimp-selection-is-empty image))
      (mrf-fail "The mask marks nothing. Paint what to fill in white, or on transparency.")))

; Unlike merging the layers, this leaves every pixel outside the patch as it is.
(define (mrf-apply-patch patch picture)
  (let ((floating (car (gimp-layer-copy patch FALSE))))
    (gimp-floating-sel-attach floating picture)
    (gimp-floating-sel-anchor floating)
    picture))

(define (script-fu-mrf-batch-inpaint files masks output method options saving)
  (mrf-run "inpaint" method "" options saving files output masks ""
           (mrf-each-file
            (lambda (job image picture)
              (mrf-select-mask job image)
              (let ((fill (car (plug-in-mrf-inpaint RUN-NONINTERACTIVE image picture method -1
                                                    options))))
                (gimp-selection-none image)
                (if (or (mrf-keeps-layers? job) (not (mrf-true? (gimp-item-get-visible picture))))
                    fill
                    (mrf-apply-patch fill picture)))))))

;; Segment

; Strokes need colour, even over a grey picture. Without its profile, no value changes on the way.
(define (mrf-in-colour image work)
  (if (= (car (gimp-image-base-type image)) RGB)
      (work)
      (let ((profile (gimp-image-get-color-profile image)))
        (gimp-image-set-color-profile image 0 #())
        (gimp-image-convert-rgb image)
        (let ((value (work)))
          (gimp-image-convert-grayscale image)
          (apply gimp-image-set-color-profile image profile)
          value))))

(define (mrf-cut-out job image picture options)
  (let ((strokes (mrf-with-companion job 'mask image
                                     (lambda (other layer) (mrf-add-copy image layer "Strokes")))))
    (car (plug-in-mrf-segment RUN-NONINTERACTIVE image picture strokes options))))

; Merging drops the colours of what was cut away, which the layer still has behind its mask.
(define (script-fu-mrf-batch-segment files scribbles output options saving)
  (mrf-run "segment" "" "" options saving files output scribbles ""
           (mrf-each-file
            (lambda (job image picture)
              (let ((cut (mrf-in-colour image (lambda () (mrf-cut-out job image picture options)))))
                (gimp-selection-none image)
                (unless (mrf-keeps-layers? job) (mrf-keep-only image cut))
                (if (mrf-keeps-layers? job) cut (mrf-add-visible image)))))))

;; Compare

; A spreadsheet would take a name that starts like a formula for one.
(define (mrf-csv-field name)
  (string-append "\"" (if (memv (string-ref name 0) '(#\= #\+ #\- #\@)) "./" "")
                 (mrf-replace name "\"" "\"\"") "\""))

(define (mrf-compare job image picture task methods options)
  (if (not (equal? (mrf-get job 'mask) "")) (mrf-select-mask job image))
  (let ((reference (if (equal? (mrf-get job 'reference) "")
                       -1
                       (mrf-with-companion job 'reference image
                                           (lambda (other layer)
                                             (mrf-add-copy image layer "Reference"))))))
    (if (> reference 0) (gimp-item-set-visible reference FALSE))
    (plug-in-mrf-compare RUN-NONINTERACTIVE image picture task methods reference
                         (if (mrf-keeps-layers? job) options (string-append options " sheet=yes")))))

; Returns the table. A format without layers gets the sheet, which is the group's last layer.
(define (script-fu-mrf-batch-compare files masks references output task methods options saving)
  (let* ((lines '())
         (add! (lambda (first rest)
                 (set! lines (cons (string-append first "," rest "\n") lines))
                 (mrf-report 'table (string-append first "," rest)))))
    (mrf-run "compare" task methods options saving files output masks references
             (mrf-each-file
              (lambda (job image picture)
                (let* ((results (mrf-compare job image picture task methods options))
                       (table (mrf-filter (lambda (line) (not (equal? line "")))
                                          (mrf-split (cadr results) "\n"))))
                  (if (null? lines) (add! "file" (car table)))
                  (for-each (lambda (row) (add! (mrf-csv-field (mrf-get job 'name)) row))
                            (cdr table))
                  (gimp-selection-none image)
                  (car (last-pair (vector->list (cadr (gimp-item-get-children (car results))))))))))
    (apply string-append (reverse lines))))

;; The procedure database, for callers other than Script-Fu

(define (mrf-register name blurb . parameters)
  (let ((all `((files ,SF-STRING "A file, a folder, or a pattern with * and ?" "")
               (masks ,SF-STRING "One mask, or a folder or pattern of them" "")
               (scribbles ,SF-STRING "One file of strokes, or a folder or pattern of them" "")
               (references ,SF-STRING "One clean picture, or a folder or pattern of them" "")
               (output ,SF-STRING "The folder for the results, or a file for one" "")
               (task ,SF-STRING "denoise or inpaint" "denoise")
               (method ,SF-STRING "The method" "auto")
               (methods ,SF-STRING "The methods, with spaces between" "")
               (strength ,SF-ADJUSTMENT "The strength" (1 0 4 0.05 0.5 2 0))
               (options ,SF-STRING "The filter's options, as key=value" "")
               (saving ,SF-STRING "format, jpeg-quality, and existing=refuse, skip or replace" ""))))
    (apply script-fu-register name "" blurb "The gimp-mrf authors" "GPL-3.0-or-later" "" ""
           (apply append (map (lambda (parameter) (cdr (assq parameter all))) parameters)))))

(mrf-register "script-fu-mrf-batch-denoise" "Denoise each file"
              'files 'output 'method 'strength 'options 'saving)
(mrf-register "script-fu-mrf-batch-inpaint" "Fill what a mask marks in each file"
              'files 'masks 'output 'method 'options 'saving)
(mrf-register "script-fu-mrf-batch-segment" "Cut out what scribbles mark in each file"
              'files 'scribbles 'output 'options 'saving)
(mrf-register "script-fu-mrf-batch-frames" "Denoise files as the frames of a clip"
              'files 'output 'method 'strength 'options 'saving)
(mrf-register "script-fu-mrf-batch-compare" "Compare methods on each file"
              'files 'masks 'references 'output 'task 'methods 'options 'saving)
