; run: -S
define i32 @f(i32 %a) {
  %b = call i32 asm "mov $0, $1", "=r,,"(i32 %a) ; error: the constraints do not match the operands and results
  ret i32 %b
}
