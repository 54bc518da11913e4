ENTRY(reset)
MEMORY {
    FLASH (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } >FLASH
    .ARM.exidx : { *(.ARM.exidx*) } >FLASH
    .data : { data_start = .; *(.data*) data_end = .; } >RAM AT>FLASH
    data_image = LOADADDR(.data);
    .bss : { *(.bss*) } >RAM
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
