// Keeps the responses of one AXI ID in order.
//
// The network orders the packets of one pair only. So a request may go only if all open transactions
// with its ID have the same target, and if fewer than OUTSTANDING are open. Entries with one ID are
// then all alike, and a response may close any of them.
module cubenoc_id_tracker #(
    parameter int OUTSTANDING = 16,
    parameter int ID_BITS     = 4,
    parameter int TARGET_BITS = 5
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [ID_BITS-1:0]     id_i,
    input  logic [TARGET_BITS-1:0] target_i,
    output logic                   allowed_o,
    input  logic                   open_i,
    input  logic                   close_i,
    input  logic [ID_BITS-1:0]     close_id_i
);

  logic [OUTSTANDING-1:0] open_q, free, elsewhere, answered, opened, closed;

  for (genvar n = 0; n < OUTSTANDING; n++) begin : g_entry
    logic [ID_BITS-1:0] id_q;
    logic [TARGET_BITS-1:0] target_q;

    always_ff @(posedge clk_i) begin
      if (opened[n]) {id_q, target_q} <= {id_i, target_i};
    end

    assign elsewhere[n] = open_q[n] && id_q == id_i && target_q != target_i;
    assign answered[n]  = open_q[n] && id_q == close_id_i;
  end

  assign free = ~open_q;
  assign allowed_o = free != '0 && elsewhere == '0;
  assign opened = open_i ? free & -free : '0;
  assign closed = close_i ? answered & -answered : '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) open_q <= '0;
    else open_q <= (open_q & ~closed) | opened;
  end

endmodule
