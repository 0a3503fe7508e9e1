// Paths are relative to this file.
+incdir+include
priority_arbiter.sv
priority_router.sv
