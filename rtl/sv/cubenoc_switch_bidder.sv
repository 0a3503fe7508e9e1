// The input stage of switch allocation, for one input port. An arbiter picks one of the output
// ports that its VCs want, and a round-robin choice then picks one of the VCs that want that port.
//
// Picking the port first keeps an output from getting more bids just because more VCs want it. Each
// output port has a round-robin pointer of its own. With one pointer for all, grants to other
// outputs could move the pointer past the same VC for ever.
//
// STAYS is for edges with several lanes. An input port that had an output to itself keeps bidding
// for it until a tail has gone. Without that, the lanes of an edge keep colliding at the same
// outputs.
module cubenoc_switch_bidder #(
    parameter  int PORTS     = 5,
    // Of all virtual networks.
    parameter  int V         = 4,
    parameter  int ARBITER   = cubenoc_pkg::ARBITER_ROUND_ROBIN,
    // Within a packet, keep to an output that no other input port picked.
    parameter  bit STAYS     = 1'b0,
    localparam int PORT_BITS = cubenoc_pkg::index_bits(PORTS),
    localparam int VC_BITS   = cubenoc_pkg::index_bits(V)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [V-1:0]           request_i,
    input  logic [V*PORT_BITS-1:0] request_port_i,
    // One-hot, or 0.
    output logic [PORTS-1:0]       bid_o,
    output logic [VC_BITS-1:0]     bid_vc_o,
    input  logic                   won_i,
    // The winning flit is a tail; another input port bid for its output too.
    input  logic                   tail_i,
    input  logic                   contested_i
);

  typedef logic [PORT_BITS-1:0] port_t;
  typedef logic [PORTS-1:0] port_mask_t;
  typedef logic [V-1:0] vc_mask_t;

  port_mask_t wanted, considered;
  port_t port;
  vc_mask_t vc_requests, picked, favoured_d;
  // A round-robin pointer for each output. Only one is in use in a cycle, so they share the logic.
  (* mem2reg *) vc_mask_t favoured_q[PORTS];

  always_comb begin
    wanted = '0;
    for (int v = 0; v < V; v++) begin
      wanted = wanted | (PORTS'(request_i[v]) << request_port_i[v*PORT_BITS+:PORT_BITS]);
    end
  end

  if (STAYS) begin : g_stay
    // One-hot, or 0.
    port_mask_t stay_q;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) stay_q <= '0;
      else if (won_i) stay_q <= tail_i || contested_i ? '0 : bid_o;
    end

    assign considered = (wanted & stay_q) != '0 ? stay_q : wanted;
  end else begin : g_no_stay
    logic unused_outcome;

    assign considered = wanted;
    assign unused_outcome = tail_i ^ contested_i;
  end

  cubenoc_arbiter #(.N(PORTS), .ARBITER(ARBITER)) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(considered),
      .grant_o  (bid_o),
      .advance_i(won_i)
  );
  cubenoc_encoder #(.N(PORTS)) u_port (.onehot_i(bid_o), .index_o(port));

  for (genvar v = 0; v < V; v++) begin : g_vc
    assign vc_requests[v] = request_i[v] && request_port_i[v*PORT_BITS+:PORT_BITS] == port;
  end

  cubenoc_round_robin_pick #(.N(V)) u_pick (
      .request_i (vc_requests),
      .favoured_i(favoured_q[port]),
      .grant_o   (picked),
      .after_o   (favoured_d)
  );
  cubenoc_encoder #(.N(V)) u_vc (.onehot_i(picked), .index_o(bid_vc_o));

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      for (int p = 0; p < PORTS; p++) favoured_q[p] <= '0;
    end else if (won_i) begin
      favoured_q[port] <= favoured_d;
    end
  end

endmodule
