// Paths are relative to this file.
ready_fifo.sv
ready_arbiter.sv
ready_switch.sv
ready_router.sv
