; The gimp-mrf command's side in GIMP. Settings come in the environment and names in files, so
; neither is ever read as code. Events go out as lines that start with "mrf-EVENT ".

(define (mrf-command-report event text)
  (let ((port (open-output-file "/dev/stdout")))
    (display (mrf-text "\nmrf-" event " " (mrf-replace text "\n" " ") "\n") port)
    (close-output-port port)))

; A port stays at the end once it has reached it, so the command's log is emptied instead.
(define (mrf-command-messages log)
  (if (= (file-size log) 0)
      '()
      (let ((port (open-input-file log)))
        (let next ((letter (read-char port)) (line '()) (lines '()))
          (cond ((eof-object? letter)
                 (close-input-port port)
                 (close-output-port (open-output-file log))
                 (reverse lines))
                ((eqv? letter #\newline)
                 (next (read-char port) '() (cons (list->string (reverse line)) lines)))
                (else (next (read-char port) (cons letter line) lines)))))))

(define (mrf-command)
  (let* ((file (lambda (name) (string-append gimp-directory "/" name)))
         (setting (lambda (name) (getenv (string-append "GIMP_MRF_" name))))
         (files (list (file "inputs")))
         (output (list (file "output")))
         (masks (list (file "masks")))
         (method (setting "METHOD"))
         (call (lambda (procedure . arguments)
                 (apply procedure (append arguments (map setting '("OPTIONS" "SAVING")))))))
    (set! mrf-report mrf-command-report)
    (set! mrf-messages (lambda () (mrf-command-messages (file "log"))))
    (mrf-try
     (lambda ()
       (case (string->symbol (setting "COMMAND"))
         ((denoise) (call script-fu-mrf-batch-denoise files output method (setting "STRENGTH")))
         ((inpaint) (call script-fu-mrf-batch-inpaint files masks output method))
         ((segment) (call script-fu-mrf-batch-segment files masks output))
         ((frames) (call script-fu-mrf-batch-frames files output method (setting "STRENGTH")))
         ((compare) (call script-fu-mrf-batch-compare files masks (list (file "references")) output
                          (setting "TASK") method))))
     (lambda (message) (mrf-report 'error message)))))
