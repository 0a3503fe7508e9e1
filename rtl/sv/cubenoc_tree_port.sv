// Gives one pin of a router, for flits or for credits, to one of the tree slots that ask for it.
//
// The slots get the cycles that the switch allocator leaves free, and take turns. If a unicast flit
// of their own priority has passed them over, the port is barred to such flits until a slot has had
// its turn. So each side gets at least every second cycle.
module cubenoc_tree_port #(
    parameter  int TREES     = 2,
    localparam int SLOT_BITS = cubenoc_pkg::index_bits(TREES)
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic [TREES-1:0]     request_i,
    // A unicast flit uses the port in this cycle; it has the lowest priority.
    input  logic                 taken_i,
    input  logic                 lowest_i,
    output logic [TREES-1:0]     grant_o,
    output logic [SLOT_BITS-1:0] slot_o,
    output logic                 barred_o
);

  logic [TREES-1:0] winner;

  cubenoc_round_robin_arbiter #(.N(TREES)) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i,
      .grant_o  (winner),
      .advance_i(grant_o != '0)
  );
  cubenoc_encoder #(.N(TREES)) u_slot (.onehot_i(winner), .index_o(slot_o));

  assign grant_o = taken_i ? '0 : winner;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) barred_o <= 1'b0;
    else barred_o <= request_i != '0 && taken_i && (lowest_i || barred_o);
  end

endmodule
