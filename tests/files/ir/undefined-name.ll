; A name that is never defined is reported at its use.
; run: -S
define i32 @f() {
  ret i32 %missing ; error: %missing is not defined
}
