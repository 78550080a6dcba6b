// Each nest gets one remark at its own line, as a diagnostic or as YAML.
// RUN: polymlir-opt %s --polymlir-optimize=report=true --verify-diagnostics -o /dev/null
// RUN: polymlir-opt %s --polymlir-optimize --remarks-filter=polymlir --remark-format=yaml \
// RUN:   --remarks-output-file=%t.yaml -o /dev/null
// RUN: grep -E "Function: +calls" %t.yaml
// RUN: FileCheck %s --implicit-check-not='---' < %t.yaml

func.func private @log(index)

func.func @calls(%n: index) {
  //      CHECK: --- !Missed
  //      CHECK: Line: [[@LINE+3]],
  //      CHECK: not raised: the call to @log
  // expected-remark @below {{not raised: the call to @log}}
  affine.for %i = 0 to %n {
    func.call @log(%i) : (index) -> ()
  }
  return
}

gpu.module @device {
  func.func @fill(%a: memref<64xf32>, %x: f32) {
    //      CHECK: --- !Missed
    //      CHECK: Line: [[@LINE+2]],
    // expected-remark @below {{not raised: 'gpu.module' holds code for a GPU}}
    affine.for %i = 0 to 64 {
      affine.store %x, %a[%i] : memref<64xf32>
    }
    return
  }
}

module @nested {
  func.func @double(%a: memref<64x64xf32>) {
    //      CHECK: --- !Passed
    //      CHECK: Line: [[@LINE+3]],
    //      CHECK: [Vectorized]
    // expected-remark @below {{[Vectorized]}}
    affine.for %j = 0 to 64 {
      affine.for %i = 0 to 64 {
        %0 = affine.load %a[%i, %j] : memref<64x64xf32>
        %1 = arith.addf %0, %0 : f32
        affine.store %1, %a[%i, %j] : memref<64x64xf32>
      }
    }
    return
  }
}
