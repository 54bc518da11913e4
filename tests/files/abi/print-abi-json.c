struct three { char bytes[3]; short : 4; };
_Float16 f(struct three, int, int, _Complex float a);

// run: --print-abi=json %softfp
// expect:
// | {
// |   "version": 1,
// |   "target": {
// |     "triple": "thumbv7a-unknown-linux-gnueabi",
// |     "float_abi": "softfp"
// |   },
// |   "functions": [
// |     {
// |       "name": "f",
// |       "declaration": "_Float16 f(struct three, int, int, _Complex float)",
// |       "prototype": true,
// |       "complete": true,
// |       "convention": "base",
// |       "parameters": [
// |         {
// |           "name": null,
// |           "type": "struct three",
// |           "coercion": "[1 x i32]",
// |           "locations": [
// |             "r0"
// |           ],
// |           "indirect": false,
// |           "stack_bytes": 0,
// |           "unspecified_bits": [
// |             [
// |               24,
// |               31
// |             ]
// |           ],
// |           "rule": "C.4",
// |           "reason": "takes the next core register",
// |           "disagreements": []
// |         },
// |         {
// |           "name": null,
// |           "type": "int",
// |           "coercion": "i32",
// |           "locations": [
// |             "r1"
// |           ],
// |           "indirect": false,
// |           "stack_bytes": 0,
// |           "unspecified_bits": [],
// |           "rule": "C.4",
// |           "reason": "takes the next core register",
// |           "disagreements": []
// |         },
// |         {
// |           "name": null,
// |           "type": "int",
// |           "coercion": "i32",
// |           "locations": [
// |             "r2"
// |           ],
// |           "indirect": false,
// |           "stack_bytes": 0,
// |           "unspecified_bits": [],
// |           "rule": "C.4",
// |           "reason": "takes the next core register",
// |           "disagreements": []
// |         },
// |         {
// |           "name": "a",
// |           "type": "_Complex float",
// |           "coercion": "[2 x i32]",
// |           "locations": [
// |             "r3",
// |             "sp+0"
// |           ],
// |           "indirect": false,
// |           "stack_bytes": 4,
// |           "unspecified_bits": [],
// |           "rule": "C.5",
// |           "reason": "takes the core registers that are left, then the stack; the base variant uses no VFP registers",
// |           "disagreements": []
// |         }
// |       ],
// |       "result": {
// |         "name": null,
// |         "type": "_Float16",
// |         "coercion": "i32 half-slot",
// |         "locations": [
// |           "r0"
// |         ],
// |         "indirect": false,
// |         "stack_bytes": 0,
// |         "unspecified_bits": [
// |           [
// |             16,
// |             31
// |           ]
// |         ],
// |         "rule": "Result Return",
// |         "reason": "comes back in core registers; the base variant uses no VFP registers",
// |         "disagreements": []
// |       },
// |       "stack_bytes": 4,
// |       "first_unnamed": null
// |     }
// |   ],
// |   "records": [
// |     {
// |       "name": "struct three",
// |       "kind": "struct",
// |       "size": 4,
// |       "align": 2,
// |       "argument_align": 4,
// |       "homogeneous": null,
// |       "members": [
// |         {
// |           "name": "bytes",
// |           "type": "char [3]",
// |           "offset": 0,
// |           "bit_offset": 0,
// |           "bits": 24,
// |           "bit_field": false
// |         },
// |         {
// |           "name": null,
// |           "type": "short",
// |           "offset": 3,
// |           "bit_offset": 24,
// |           "bits": 4,
// |           "bit_field": true
// |         }
// |       ],
// |       "padding": [
// |         {
// |           "bit_offset": 28,
// |           "bits": 4
// |         }
// |       ]
// |     }
// |   ]
// | }
