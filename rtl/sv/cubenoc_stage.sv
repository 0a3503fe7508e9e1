// A queue of a few registers with valid/ready on both sides. All its outputs come from registers, so
// it cuts every path between the two sides. With 2 entries it passes a word in every cycle.
//
// The entries move towards the front, where the first SHOWN can be seen. A reader that waits to see
// two of them needs 3 entries for the full rate.
module cubenoc_stage #(
    parameter int DEPTH     = 2,
    parameter int SHOWN     = 1,
    parameter int DATA_BITS = 8
) (
    input  logic                       clk_i,
    input  logic                       rst_ni,
    input  logic                       valid_i,
    input  logic [DATA_BITS-1:0]       data_i,
    output logic                       ready_o,
    output logic [SHOWN-1:0]           valid_o,
    output logic [SHOWN*DATA_BITS-1:0] data_o,
    // The front entry leaves, if there is one.
    input  logic                       ready_i
);

  // The entries in use, and those that still are once the front has left.
  logic [DEPTH-1:0] held_q, kept;
  logic [DEPTH*DATA_BITS-1:0] data_q;
  logic push;

  assign ready_o = !held_q[DEPTH-1];
  assign push = valid_i && ready_o;
  assign kept = ready_i ? held_q >> 1 : held_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) held_q <= '0;
    else held_q <= push ? DEPTH'({kept, 1'b1}) : kept;
  end

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < DEPTH; n++) begin
      if (push && !kept[n]) begin
        data_q[n*DATA_BITS+:DATA_BITS] <= data_i;
      end else if (ready_i && kept[n] && n + 1 < DEPTH) begin
        data_q[n*DATA_BITS+:DATA_BITS] <= data_q[(n+1)%DEPTH*DATA_BITS+:DATA_BITS];
      end
    end
  end

  assign valid_o = held_q[SHOWN-1:0];
  assign data_o  = data_q[SHOWN*DATA_BITS-1:0];

endmodule
