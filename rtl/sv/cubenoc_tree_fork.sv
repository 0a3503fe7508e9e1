// Hands the flit at the front of a tree's queue to each of its branches once, in any order.
//
// The fork remembers which branches have had the flit, so a branch that has no credit holds up the
// others only from the next flit on. Without contention all take it in one cycle.
module cubenoc_tree_fork #(
    parameter int PORTS = 5
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    // There is a flit for these branches. Both stay as they are until `pop_o`.
    input  logic             valid_i,
    input  logic [PORTS-1:0] branches_i,
    output logic [PORTS-1:0] wanted_o,
    // Some of those that are wanted.
    input  logic [PORTS-1:0] serve_i,
    output logic             pop_o
);

  logic [PORTS-1:0] served_q;

  assign wanted_o = valid_i ? branches_i & ~served_q : '0;
  assign pop_o = valid_i && (wanted_o & ~serve_i) == '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) served_q <= '0;
    else served_q <= pop_o ? '0 : served_q | serve_i;
  end

endmodule
