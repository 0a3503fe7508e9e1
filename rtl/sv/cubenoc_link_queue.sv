// One end of one direction of a link between dies. It has a queue for each VC, and passes flits on
// for which it holds a credit.
//
// An arbiter picks among those VCs, by priority and then in turn. A flit bypasses its empty queue,
// so the block adds no cycle at the full rate. Each flit that passes frees a slot, and the parent
// returns the credit for that slot.
module cubenoc_link_queue #(
    parameter  int          VCS             = 4,
    parameter  int          VNETS           = 1,
    parameter  int          DEPTH           = 8,
    // The depth of the queues that it sends to.
    parameter  int          CREDITS         = 8,
    parameter  int          FLIT_BITS       = 64,
    parameter  int          CYCLES_PER_FLIT = 1,
    parameter  int          LEVELS          = 1,
    parameter  logic [15:0] PRIORITIES      = 16'h0,
    parameter  int          TREES           = 0,
    localparam int          VC_BITS         = cubenoc_pkg::index_bits(VCS * VNETS + TREES)
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic                 flit_valid_i,
    input  logic [VC_BITS-1:0]   flit_vc_i,
    input  logic [FLIT_BITS-1:0] flit_i,
    output logic                 flit_valid_o,
    output logic [VC_BITS-1:0]   flit_vc_o,
    output logic [FLIT_BITS-1:0] flit_o,
    input  logic                 credit_valid_i,
    input  logic [VC_BITS-1:0]   credit_vc_i
);

  localparam int V = VCS * VNETS + TREES;

  typedef logic [V-1:0] vc_mask_t;

  vc_mask_t occupied, arriving, has_credit, request, grant, unused_tags;
  logic [V*$clog2(CREDITS+1)-1:0] unused_credits;
  logic [FLIT_BITS-1:0] front;
  // The flit that passes comes from its queue, and not from the input.
  logic queued;
  logic open;

  assign arriving = flit_valid_i ? V'(1) << flit_vc_i : '0;
  assign request = (occupied | arriving) & has_credit;

  cubenoc_pacer #(.RATE_FLITS(1), .RATE_CYCLES(CYCLES_PER_FLIT)) u_pacer (
      .clk_i,
      .rst_ni,
      .waiting_i(request != '0),
      .open_o   (open)
  );
  cubenoc_priority_arbiter #(
      .VNETS(VNETS), .EACH(VCS), .LEVELS(LEVELS), .PRIORITIES(PRIORITIES), .TREES(TREES)
  ) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(open ? request : '0),
      .grant_o  (grant)
  );
  cubenoc_encoder #(.N(V)) u_vc (.onehot_i(grant), .index_o(flit_vc_o));

  assign flit_valid_o = open && request != '0;
  assign queued = (grant & occupied) != '0;
  assign flit_o = queued ? front : flit_i;

  cubenoc_fifo #(.QUEUES(V), .DEPTH(DEPTH), .DATA_BITS(FLIT_BITS)) u_queues (
      .clk_i,
      .rst_ni,
      .push_i      (flit_valid_i && (queued || !flit_valid_o)),
      .push_queue_i(flit_vc_i),
      .push_data_i (flit_i),
      .push_tag_i  (1'b0),
      .occupied_o  (occupied),
      .front_tags_o(unused_tags),
      .pop_i       (queued),
      .pop_queue_i (flit_vc_o),
      .pop_data_o  (front)
  );

  cubenoc_credit_counter #(.VCS(V), .BUFFER_FLITS(CREDITS)) u_credits (
      .clk_i,
      .rst_ni,
      .spend_i     (flit_valid_o),
      .spend_vc_i  (flit_vc_o),
      .credit_valid_i,
      .credit_vc_i,
      .has_credit_o(has_credit),
      .credits_o   (unused_credits)
  );

endmodule
