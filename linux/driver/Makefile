obj-y += core.o disk.o sysfs.o
ccflags-y += -Werror
