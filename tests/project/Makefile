# The flags are those that vendors' generators write.
CFLAGS = -O2 -g -Wall -Wextra -Werror -Iinclude -fPIC -MMD -MP
BOARD = -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard
BOARD_CFLAGS = $(BOARD) -Og -g -gdwarf-2 -Wall -ffunction-sections -fdata-sections -Iinclude -MMD -MP -MF"$(@:%.o=%.d)"
AR = arm-linux-gnueabihf-ar

all: with_static with_shared firmware.elf

libgain.a: gain.o twice.o
	$(AR) rcs $@ $^
libgain.so: gain.o twice.o
	$(CC) -shared $^ -o $@
with_static: main.o libgain.a
	$(CC) -static $^ -o $@
with_shared: main.o libgain.so
	$(CC) main.o -L. -lgain -Wl,-rpath,'$$ORIGIN' -o $@

board_%.o: %.c
	$(CC) -c $(BOARD_CFLAGS) -Wa,-a,-ad,-alms=$(@:%.o=%.lst) $< -o $@
board_%.o: %.S
	$(CC) -x assembler-with-cpp -c $(BOARD_CFLAGS) $< -o $@
firmware.elf: board_firmware.o board_gain.o board_twice.o
	$(CC) $^ $(BOARD) -specs=nano.specs -nostartfiles -Tfirmware.ld -lc -lm -lnosys -Wl,--gc-sections -o $@

-include $(wildcard *.d)
