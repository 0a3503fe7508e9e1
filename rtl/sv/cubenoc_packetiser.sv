// Cuts one virtual network's messages into packets, and sends one packet at a time. VCs are
// numbered within the virtual network here.
//
// Before each packet, one round-robin arbiter picks a core that offers a flit, and another picks a
// VC that has a credit. The packet keeps both until its tail, which is flit number PACKET_FLITS or
// the message's last flit. The cores thus take turns by packet, and none waits for the whole of
// another's message.
//
// The block handles only control. The header and the payload pass beside it, in cubenoc_injector.
module cubenoc_packetiser #(
    parameter  int CORES        = 1,
    parameter  int VCS          = 4,
    parameter  int PACKET_FLITS = 8,
    parameter  int OFFSET_BITS  = 16,
    localparam int CORE_WIDTH   = cubenoc_pkg::index_bits(CORES),
    localparam int VC_BITS      = cubenoc_pkg::index_bits(VCS)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    // By core: it offers a flit, and that is the last of its message.
    input  logic [CORES-1:0]       offer_i,
    input  logic [CORES-1:0]       last_i,
    input  logic [VCS-1:0]         has_credit_i,
    // The flit that can be injected.
    output logic                   ready_o,
    output logic [CORE_WIDTH-1:0]  core_o,
    output logic [VC_BITS-1:0]     vc_o,
    output logic                   head_o,
    output logic                   tail_o,
    output logic [OFFSET_BITS-1:0] offset_o,
    input  logic                   inject_i
);

  localparam int COUNT_BITS = cubenoc_pkg::index_bits(PACKET_FLITS);

  typedef logic [CORE_WIDTH-1:0] core_t;
  typedef logic [VC_BITS-1:0] vnet_vc_t;
  typedef logic [VCS-1:0] vnet_vcs_t;
  typedef logic [OFFSET_BITS-1:0] offset_t;

  // The flits sent of the present packet, and its core and VC.
  logic [COUNT_BITS-1:0] sent_q;
  core_t core_q, picked_core;
  vnet_vc_t vc_q, picked_vc;
  // The cores' messages interleave packet by packet, so each has its own offset.
  (* mem2reg *) offset_t offset_q[CORES];
  logic [CORES-1:0] core_grant;
  vnet_vcs_t vc_grant;

  cubenoc_round_robin_arbiter #(.N(CORES)) u_core_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(offer_i),
      .grant_o  (core_grant),
      .advance_i(inject_i && head_o)
  );
  cubenoc_encoder #(.N(CORES)) u_core (.onehot_i(core_grant), .index_o(picked_core));

  cubenoc_round_robin_arbiter #(.N(VCS)) u_vc_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(has_credit_i),
      .grant_o  (vc_grant),
      .advance_i(inject_i && head_o)
  );
  cubenoc_encoder #(.N(VCS)) u_vc (.onehot_i(vc_grant), .index_o(picked_vc));

  assign head_o = sent_q == '0;
  assign core_o = head_o ? picked_core : core_q;
  assign vc_o = head_o ? picked_vc : vc_q;
  assign ready_o = offer_i[core_o] && has_credit_i[vc_o];
  assign tail_o = last_i[core_o] || sent_q == COUNT_BITS'(PACKET_FLITS - 1);
  assign offset_o = offset_q[core_o];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      sent_q <= '0;
      for (int c = 0; c < CORES; c++) offset_q[c] <= '0;
    end else if (inject_i) begin
      sent_q <= tail_o ? '0 : sent_q + 1'b1;
      offset_q[core_o] <= last_i[core_o] ? '0 : offset_o + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (inject_i) begin
      core_q <= core_o;
      vc_q <= vc_o;
    end
  end

endmodule
