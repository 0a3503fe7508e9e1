// Where the fields that this router reads lie in a header.
localparam int TAIL = 1;
localparam int CORE_LSB = 4;
localparam int DESTINATION_LSB = CORE_LSB + CORE_BITS + EJECT_BITS + CLASS_BITS;
