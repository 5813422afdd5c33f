; A clip of any length, in overlapping pieces. A frame's result depends only on `radius` frames to
; each side, so the pieces give what the whole clip would.

; A piece is at least twice the radius long, and longer while it has fewer pixels than this.
(define mrf-piece-pixels 50000000)
(define mrf-piece-frames 48)

(define (mrf-piece-length image radius)
  (max 1 (* 2 radius)
       (min mrf-piece-frames (quotient mrf-piece-pixels (apply * (mrf-size image))))))

; The frame's image, which is opened once, or #f. A wanted frame that does not open is refused.
(define (mrf-frame-image job)
  (unless (or (mrf-get job 'image) (equal? (mrf-get job 'input) ""))
    (mrf-try (lambda () (mrf-set! job 'image (mrf-open job 'input)))
             (lambda (message)
               (mrf-set! job 'input "")
               (when (mrf-wanted? job)
                 (mrf-set! job 'state 'refuse)
                 (mrf-set! job 'problem message)))))
  (mrf-get job 'image))

(define (mrf-close-frame job)
  (if (mrf-get job 'image) (gimp-image-delete (mrf-get job 'image)))
  (mrf-set! job 'image #f))

; The first of the jobs, up to one that does not open or differs from `image` in size: a cut.
(define (mrf-like-frames image jobs)
  (let ((other (and (pair? jobs) (mrf-frame-image (car jobs)))))
    (if (and other (equal? (mrf-size other) (mrf-size image)))
        (cons (car jobs) (mrf-like-frames image (cdr jobs)))
        '())))

(define (mrf-wanted-frames jobs)
  (if (and (pair? jobs) (mrf-wanted? (car jobs)))
      (cons (car jobs) (mrf-wanted-frames (cdr jobs)))
      '()))

; An image that can hold any of the frames: ffmpeg and optimisers store a grey one as grey.
(define (mrf-new-clip images)
  (let* ((base (lambda (image) (car (gimp-image-base-type image))))
         (coloured (mrf-filter (lambda (image) (= (base image) RGB)) images))
         (model (car (append coloured images)))
         (precisions (map (lambda (image) (car (gimp-image-get-precision image))) images))
         (clip (car (apply gimp-image-new-with-precision
                           (append (mrf-size model) (list (base model) (apply max precisions)))))))
    (gimp-image-undo-disable clip)
    (apply gimp-image-set-color-profile clip (gimp-image-get-color-profile model))
    clip))

(define (mrf-add-frame clip job)
  (let ((image (mrf-get job 'image)))
    (if (mrf-layered? (mrf-get job 'input))
        (mrf-add-on-top clip (car (gimp-layer-new-from-visible image clip "(replace)")))
        (mrf-add-copy clip (car (mrf-layers image)) "(replace)"))))

; A new image with a layer for each frame of the piece.
(define (mrf-denoise-piece before piece after method strength options)
  (let ((jobs (append before piece after)))
    (mrf-with-image
     (mrf-new-clip (map (lambda (job) (mrf-get job 'image)) jobs))
     (lambda (clip)
       (for-each (lambda (job) (mrf-add-frame clip job)) jobs)
       (car (plug-in-mrf-denoise-frames RUN-NONINTERACTIVE clip (car (mrf-layers clip)) method
                                        strength
                                        (mrf-text options " skip-first=" (length before)
                                                  " skip-last=" (length after))))))))

; Into a copy of the frame's image, which has its metadata and is still needed as it is.
(define (mrf-save-frame job layer)
  (mrf-with-image
   (car (gimp-image-duplicate (mrf-get job 'image)))
   (lambda (image)
     (gimp-image-undo-disable image)
     (for-each (lambda (old) (gimp-item-set-visible old FALSE)) (mrf-layers image))
     (mrf-save job image (mrf-add-copy image layer "Denoised")))))

; `past` runs backwards from the frame before the piece. Returns the number of jobs settled.
(define (mrf-settle-piece batch past ahead method options)
  (let* ((radius (mrf-get batch 'radius))
         (image (mrf-get (car ahead) 'image))
         (piece (mrf-like-frames
                 image (mrf-wanted-frames (mrf-take ahead (mrf-piece-length image radius)))))
         (before (reverse (mrf-like-frames image past)))
         (after (mrf-like-frames image (mrf-take (list-tail ahead (length piece)) radius))))
    (mrf-report 'progress (mrf-text "Denoising frames " (mrf-get (car piece) 'number) " to "
                                    (+ (mrf-get (car piece) 'number) (length piece) -1) " of "
                                    (mrf-get batch 'count)))
    (mrf-try
     (lambda ()
       (mrf-with-image
        (mrf-denoise-piece before piece after method (mrf-get batch 'strength) options)
        (lambda (result)
          (for-each (lambda (job layer) (mrf-settle job (lambda () (mrf-save-frame job layer))))
                    piece (reverse (mrf-layers result))))))
     (lambda (message) (for-each (lambda (job) (mrf-report-failure job message)) piece)))
    (length piece)))

(define (mrf-read-ahead batch ahead count)
  (let ((job (and (< (length ahead) count) (mrf-next-job batch))))
    (if job (mrf-read-ahead batch (append ahead (list job)) count) ahead)))

(define (script-fu-mrf-batch-frames files output method strength options saving)
  (mrf-run
   "frames" method strength options saving files output "" ""
   (lambda (batch)
     (let* ((radius (mrf-get batch 'radius))
            (reach (+ (max mrf-piece-frames (* 2 radius)) radius)))
       (let slide ((past '()) (ahead (mrf-read-ahead batch '() reach)))
         (if (null? ahead)
             (for-each mrf-close-frame past)
             (let* ((count (if (and (mrf-wanted? (car ahead)) (mrf-frame-image (car ahead)))
                               (mrf-settle-piece batch past ahead method options)
                               (begin (mrf-settle (car ahead) #f) 1)))
                    (behind (append (reverse (mrf-take ahead count)) past))
                    (kept (mrf-take behind radius)))
               (for-each mrf-close-frame (list-tail behind (length kept)))
               (slide kept (mrf-read-ahead batch (list-tail ahead count) reach)))))))))
