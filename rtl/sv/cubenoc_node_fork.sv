// Hands a tree's flits to the members that share a port. All take a flit in one cycle if none of them
// stalls. Otherwise they take it one after another, so that none has to wait for a cycle in which all
// are open.
module cubenoc_node_fork #(
    parameter  int               CORES      = 2,
    parameter  logic [CORES-1:0] MEMBERS    = '1,
    localparam int               CORE_WIDTH = cubenoc_pkg::index_bits(CORES)
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic [CORES-1:0]      stall_i,
    // Some member would take the flit at the front.
    output logic                  ready_o,
    input  logic                  serve_i,
    // Only this core takes it; and no member is left after this cycle.
    output logic                  single_o,
    output logic [CORE_WIDTH-1:0] core_o,
    output logic                  last_o
);

  logic [CORES-1:0] served_q, open, taker;

  assign open = MEMBERS & ~served_q & ~stall_i;
  assign taker = open & -open;
  assign ready_o = open != '0;
  assign single_o = open != MEMBERS;
  assign last_o = !single_o || (served_q | taker) == MEMBERS;

  cubenoc_encoder #(.N(CORES)) u_core (.onehot_i(taker), .index_o(core_o));

  always_ff @(posedge clk_i) begin
    if (!rst_ni) served_q <= '0;
    else if (serve_i) served_q <= last_o ? '0 : served_q | taker;
  end

endmodule
