// Leads a link with credits into a valid/ready input.
//
// It has the buffer for which the sender holds credits, and returns one for each flit that is taken.
// A flit is offered in the cycle after it came. With one VC the offer stays until it is taken. With
// several, the VCs take turns whether or not their offer is taken, so that a blocked VC holds up no
// other. The offer never depends on `flit_ready_i` of the same cycle, since that may depend on it.
module cubenoc_credit_to_ready #(
    parameter  int VCS          = 4,
    parameter  int BUFFER_FLITS = 8,
    parameter  int FLIT_BITS    = 32,
    localparam int VC_BITS      = cubenoc_pkg::index_bits(VCS)
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,

    input  logic                 flit_valid_i,
    input  logic [VC_BITS-1:0]   flit_vc_i,
    input  logic [FLIT_BITS-1:0] flit_i,
    output logic                 credit_valid_o,
    output logic [VC_BITS-1:0]   credit_vc_o,

    output logic                 flit_valid_o,
    output logic [VC_BITS-1:0]   flit_vc_o,
    output logic [FLIT_BITS-1:0] flit_o,
    // A bit for each VC. A receiver with one ready for all VCs drives them all.
    input  logic [VCS-1:0]       flit_ready_i
);

  typedef logic [VCS-1:0] vc_mask_t;

  vc_mask_t occupied, offered, unused_tags;
  logic taken;

  cubenoc_fifo #(.QUEUES(VCS), .DEPTH(BUFFER_FLITS), .DATA_BITS(FLIT_BITS)) u_buffer (
      .clk_i,
      .rst_ni,
      .push_i      (flit_valid_i),
      .push_queue_i(flit_vc_i),
      .push_data_i (flit_i),
      .push_tag_i  (1'b0),
      .occupied_o  (occupied),
      .front_tags_o(unused_tags),
      .pop_i       (taken),
      .pop_queue_i (flit_vc_o),
      .pop_data_o  (flit_o)
  );

  cubenoc_round_robin_arbiter #(.N(VCS)) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(occupied),
      .grant_o  (offered),
      .advance_i(flit_valid_o)
  );

  cubenoc_encoder #(.N(VCS)) u_encoder (.onehot_i(offered), .index_o(flit_vc_o));

  assign flit_valid_o = occupied != '0;
  assign taken = (offered & flit_ready_i) != '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) credit_valid_o <= 1'b0;
    else credit_valid_o <= taken;
  end

  always_ff @(posedge clk_i) credit_vc_o <= flit_vc_o;

endmodule
