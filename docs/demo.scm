; What ./run demo does in GIMP. File names come in the environment, so that they stay text.
(let* ((image (car (gimp-file-load RUN-NONINTERACTIVE (getenv "PHOTO") (getenv "PHOTO"))))
       (source (car (gimp-image-get-active-layer image)))
       (width (car (gimp-image-width image)))
       (height (car (gimp-image-height image)))
       (visible (lambda () (car (gimp-layer-new-from-visible image image "Picture")))))
  (if (= (car (gimp-image-base-type image)) INDEXED)
      (gimp-image-convert-rgb image))
  ; The bundled photograph is clean.
  (if (string=? (getenv "ADD_NOISE") "yes")
      (plug-in-rgb-noise RUN-NONINTERACTIVE image source TRUE FALSE 0.16 0.16 0.16 0))

  (let* ((before (visible))
         (result (plug-in-mrf-denoise RUN-NONINTERACTIVE image source "auto" 1 ""))
         (after (visible)))
    (gimp-xcf-save RUN-NONINTERACTIVE image (car result) (getenv "XCF") (getenv "XCF"))

    (gimp-image-resize image (* 2 width) height 0 0)
    (for-each (lambda (layer) (gimp-item-set-visible layer FALSE))
              (vector->list (cadr (gimp-image-get-layers image))))
    (gimp-image-insert-layer image before 0 0)
    (gimp-image-insert-layer image after 0 0)
    (gimp-layer-set-offsets after width 0)
    (file-png-save-defaults RUN-NONINTERACTIVE image
                            (car (gimp-image-merge-visible-layers image CLIP-TO-IMAGE))
                            (getenv "PNG") (getenv "PNG"))

    (let ((port (open-output-file (getenv "NOISE"))))
      (display (/ (round (* 10 (cadr result))) 10) port)
      (close-output-port port))
    (gimp-image-delete image)))
