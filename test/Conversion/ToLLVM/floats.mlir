// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s --match-full-lines

func.func @bits(%x: f64) {
  %bits = arith.bitcast %x : f64 to i64
  vector.print %bits : i64
  return
}

func.func @extremes(%a: f64, %b: f64) {
  %min = arith.minimumf %a, %b : f64
  %max = arith.maximumf %a, %b : f64
  func.call @bits(%min) : (f64) -> ()
  func.call @bits(%max) : (f64) -> ()
  return
}

func.func @near_zero(%x: f64) {
  %0 = math.log1p %x : f64
  %1 = math.expm1 %x : f64
  vector.print %0 : f64
  vector.print %1 : f64
  return
}

func.func @to_bf16(%x: f64) {
  %rounded = arith.truncf %x : f64 to bf16
  %bits = arith.bitcast %rounded : bf16 to i16
  vector.print %bits : i16
  return
}

func.func @main() {
  %zero = arith.constant 0.0 : f64
  %negative_zero = arith.constant -0.0 : f64
  // CHECK:      -9223372036854775808
  // CHECK-NEXT: 0
  // CHECK-NEXT: -9223372036854775808
  // CHECK-NEXT: 0
  func.call @extremes(%zero, %negative_zero) : (f64, f64) -> ()
  func.call @extremes(%negative_zero, %zero) : (f64, f64) -> ()

  // CHECK-NEXT: 1e-30
  // CHECK-NEXT: 1e-30
  %tiny = arith.constant 1.0e-30 : f64
  func.call @near_zero(%tiny) : (f64) -> ()

  // Just above the tie 1 + 2^-8, and just below the tie 1 + 3 * 2^-8. Rounding
  // to the nearest f32 first would land on the ties and give 16256 and 16258.
  // CHECK-NEXT: 16257
  // CHECK-NEXT: 16257
  %above = arith.constant 0x3FF0100000000001 : f64
  %below = arith.constant 0x3FF02FFFFFFFFFFF : f64
  func.call @to_bf16(%above) : (f64) -> ()
  func.call @to_bf16(%below) : (f64) -> ()
  return
}
