; The batch procedures' common course: plan, work through the jobs, and report.
; The plug-in mrf-batch makes the plan; plan.h describes it.

; The command replaces these two. An event is progress, problem, table or summary.
(define (mrf-report event text)
  (case event
    ((progress) (gimp-progress-set-text text))
    ((problem) (gimp-message text))))

; The lines that GIMP and its plug-ins have printed since the last call.
(define (mrf-messages) '())

;; Texts and lists

(define (mrf-filter keep? items)
  (cond ((null? items) '())
        ((keep? (car items)) (cons (car items) (mrf-filter keep? (cdr items))))
        (else (mrf-filter keep? (cdr items)))))

(define (mrf-take items count)
  (if (or (null? items) (<= count 0))
      '()
      (cons (car items) (mrf-take (cdr items) (- count 1)))))

(define (mrf-text . parts)
  (apply string-append (map (lambda (part) (if (string? part) part (atom->string part))) parts)))

; Where `part` first starts in `text`, or #f.
(define (mrf-find part text)
  (let ((size (string-length part)) (end (string-length text)))
    (let search ((at 0))
      (cond ((> (+ at size) end) #f)
            ((equal? part (substring text at (+ at size))) at)
            (else (search (+ at 1)))))))

(define (mrf-split text separator)
  (let ((at (mrf-find separator text)))
    (if at
        (cons (substring text 0 at)
              (mrf-split (substring text (+ at (string-length separator))) separator))
        (list text))))

(define (mrf-join parts separator)
  (apply string-append (cdr (apply append (map (lambda (part) (list separator part)) parts)))))

(define (mrf-replace text old new)
  (mrf-join (mrf-split text old) new))

;; Errors

(define (mrf-fail . parts)
  (*error-hook* (apply mrf-text parts)))

; Script-Fu puts the procedure's name before a cause.
(define (mrf-cause message)
  (let ((parts (mrf-split message ": ")))
    (if (and (pair? (cdr parts)) (mrf-find "Procedure execution of" (car parts)))
        (mrf-join (cdr parts) ": ")
        message)))

; The value of (work), or else that of (rescue message). `catch` would lose the message.
(define (mrf-try work rescue)
  (let* ((outer *error-hook*)
         (outcome (call/cc (lambda (escape)
                             (set! *error-hook*
                                   (lambda (message . objects)
                                     (escape (lambda () (rescue (mrf-cause message))))))
                             (let ((value (work)))
                               (lambda () value))))))
    (set! *error-hook* outer)
    (outcome)))

; Runs (after) whether (work) fails or not.
(define (mrf-protect work after)
  (let ((value (mrf-try work (lambda (message) (after) (mrf-fail message)))))
    (after)
    value))

;; Batches and their jobs. Each is a list of fields by name.

(define (mrf-record names values) (map cons names values))
(define (mrf-get record name) (cdr (assq name record)))
(define (mrf-set! record name value) (set-cdr! (assq name record) value))
(define (mrf-count! batch name) (mrf-set! batch name (+ (mrf-get batch name) 1)))

(define (mrf-path job name)
  (string-append (mrf-get (mrf-get job 'batch) 'workspace) "/" name))

; Or #f after the last.
(define (mrf-next-job batch)
  (let ((fields (read (mrf-get batch 'plan))))
    (and (pair? fields)
         (mrf-record '(batch image number state name problem input mask reference output
                       output-name format)
                     (append (list batch #f (car fields) (cadr fields))
                             (map (lambda (parts) (apply string-append parts)) (cddr fields)))))))

(define (mrf-wanted? job) (eq? (mrf-get job 'state) 'do))

(define (mrf-report-failure job message)
  (mrf-count! (mrf-get job 'batch) 'failed)
  (mrf-report 'problem (mrf-text (mrf-get job 'name) ": " message)))

; Does (work) if the job is wanted, and accounts for the job in any case.
(define (mrf-settle job work)
  (let ((batch (mrf-get job 'batch)))
    (case (mrf-get job 'state)
      ((skip) (mrf-count! batch 'kept))
      ((refuse) (mrf-report-failure job (mrf-get job 'problem)))
      (else
       (mrf-report 'progress (mrf-text "[" (mrf-get job 'number) "/" (mrf-get batch 'count) "] "
                                       (mrf-get job 'name) " -> " (mrf-get job 'output-name)))
       (mrf-try (lambda () (work) (mrf-count! batch 'written))
                (lambda (message) (mrf-report-failure job message)))
       (gimp-progress-update (/ (mrf-get job 'number) (mrf-get batch 'count)))))))

; A name is a string. The command gives a list instead, of the one file that holds its names.
(define (mrf-names names)
  (if (pair? names) (string-append "@" (car names)) (string-append "=" names)))

; Calls (work batch), and returns the number of files written. Fails at the end if any file did.
(define (mrf-run task method strength options saving inputs output masks references work)
  (let ((workspace (car (gimp-temp-name "mrf"))))
    (mrf-protect
     (lambda ()
       (mrf-batch-plan workspace task method (mrf-text strength) options saving (mrf-names inputs)
                       (mrf-names output) (mrf-names masks) (mrf-names references))
       (let* ((plan (open-input-file (string-append workspace "/plan")))
              (batch (mrf-record '(workspace plan written kept failed count strength radius quality
                                   replace?)
                                 (append (list workspace plan 0 0 0) (read plan)))))
         (gimp-context-push)
         (mrf-protect (lambda () (work batch))
                      (lambda () (gimp-context-pop) (close-input-port plan)))
         (mrf-report 'summary (mrf-text (mrf-get batch 'written) " written, " (mrf-get batch 'kept)
                                        " already there, " (mrf-get batch 'failed) " failed"))
         (if (> (mrf-get batch 'failed) 0)
             (mrf-fail (mrf-get batch 'failed) " of " (mrf-get batch 'count) " files failed."))
         (mrf-get batch 'written)))
     (lambda () (mrf-batch-finish workspace)))))

; The work of a batch that takes one file at a time. (filter job image layer) runs the plug-in, and
; returns the layer that a format without layers gets.
(define (mrf-each-file filter)
  (lambda (batch)
    (do ((job (mrf-next-job batch) (mrf-next-job batch))) ((not job))
      (mrf-settle job (lambda ()
                        (mrf-with-image (mrf-open job 'input)
                                        (lambda (image) (mrf-filter-and-save job image filter))))))))
