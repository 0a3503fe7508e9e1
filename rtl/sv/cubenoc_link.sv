// A two-way link between two routers' ports. What enters one of its ports leaves the other
// LATENCY_CYCLES later. The flits from port 1 to port 0, and their credits, take BACK_CYCLES.
//
// A full-duplex link is only a delay line for flits and one for credits, each way. It cannot push
// back, and need not: a router sends a flit only when it holds a credit for the buffer at the far
// end.
//
// A half-duplex link admits one flit a cycle for both directions together, as
// cubenoc_duplex_arbiter decides. The routers do not know this, so each end has a FIFO for the
// flits that must wait. A flit bypasses an empty FIFO. Credits have wires of their own and never
// wait.
//
// With priorities, each end has a FIFO for each level. Only the highest level that has a flit at
// either end asks for the link.
module cubenoc_link #(
    parameter  int          VCS               = 4,
    parameter  int          VNETS             = 1,
    parameter  int          BUFFER_FLITS      = 8,
    parameter  int          HEADER_BITS       = 38,
    parameter  int          PAYLOAD_BITS      = 128,
    parameter  int          LATENCY_CYCLES    = 1,
    parameter  bit          HALF_DUPLEX       = 1'b0,
    parameter  int          TURNAROUND_CYCLES = 0,
    parameter  int          BURST_FLITS       = 8,
    parameter  int          LEVELS            = 1,
    parameter  logic [15:0] PRIORITIES        = 16'h0,
    parameter  int          TREES             = 0,
    parameter  int          BACK_CYCLES       = LATENCY_CYCLES,
    localparam int          VC_BITS           = cubenoc_pkg::index_bits(VCS * VNETS + TREES)
) (
    input  logic                      clk_i,
    input  logic                      rst_ni,

    input  logic [1:0]                flit_valid_i,
    input  logic [2*VC_BITS-1:0]      flit_vc_i,
    input  logic [2*HEADER_BITS-1:0]  flit_header_i,
    input  logic [2*PAYLOAD_BITS-1:0] flit_payload_i,
    output logic [1:0]                credit_valid_o,
    output logic [2*VC_BITS-1:0]      credit_vc_o,

    output logic [1:0]                flit_valid_o,
    output logic [2*VC_BITS-1:0]      flit_vc_o,
    output logic [2*HEADER_BITS-1:0]  flit_header_o,
    output logic [2*PAYLOAD_BITS-1:0] flit_payload_o,
    input  logic [1:0]                credit_valid_i,
    input  logic [2*VC_BITS-1:0]      credit_vc_i
);

  localparam int FLIT_BITS = VC_BITS + HEADER_BITS + PAYLOAD_BITS;
  localparam int LEVEL_BITS = cubenoc_pkg::index_bits(LEVELS);

  // Downwards: the VC, the header and the payload.
  typedef logic [FLIT_BITS-1:0] vc_flit_t;

  typedef logic [LEVELS-1:0] level_mask_t;

  // By end.
  logic [1:0] wants, admit;
  // By end, the levels that have a flit there; and the highest level that has one at either end.
  logic [2*LEVELS-1:0] waiting;
  logic [LEVEL_BITS-1:0] served;

  always_comb begin
    served = '0;
    for (int l = 1; l < LEVELS; l++) begin
      if (waiting[l] || waiting[LEVELS+l]) served = LEVEL_BITS'(l);
    end
  end

  if (HALF_DUPLEX) begin : g_arbiter
    cubenoc_duplex_arbiter #(
        .TURNAROUND_CYCLES(TURNAROUND_CYCLES), .BURST_FLITS(BURST_FLITS)
    ) u_arbiter (
        .clk_i,
        .rst_ni,
        .wants_i(wants),
        .admit_o(admit)
    );
  end else begin : g_no_arbiter
    assign admit = wants;
  end

  for (genvar near = 0; near < 2; near++) begin : g_end
    localparam int FAR = 1 - near;
    localparam int FLIT_CYCLES = near == 0 ? LATENCY_CYCLES : BACK_CYCLES;
    localparam int CREDIT_CYCLES = near == 0 ? BACK_CYCLES : LATENCY_CYCLES;
    vc_flit_t entering, admitted, leaving;
    level_mask_t here;

    assign entering = {
      flit_vc_i[near*VC_BITS+:VC_BITS],
      flit_header_i[near*HEADER_BITS+:HEADER_BITS],
      flit_payload_i[near*PAYLOAD_BITS+:PAYLOAD_BITS]
    };

    if (HALF_DUPLEX) begin : g_queue
      level_mask_t occupied, unused_tags;
      logic [LEVEL_BITS-1:0] level;
      logic queued;
      vc_flit_t front;

      always_comb begin
        level = '0;
        for (int v = 0; v < VCS * VNETS; v++) begin
          if (entering[FLIT_BITS-1-:VC_BITS] == VC_BITS'(v)) level = PRIORITIES[v/VCS*4+:LEVEL_BITS];
        end
      end

      // As deep as the far router's buffers for the most virtual networks that a level can have and
      // for the tree slots, so the sender's credits keep it from overflowing.
      cubenoc_fifo #(
          .QUEUES(LEVELS), .DEPTH((VCS * (VNETS - LEVELS + 1) + TREES) * BUFFER_FLITS),
          .DATA_BITS(FLIT_BITS)
      ) u_fifo (
          .clk_i,
          .rst_ni,
          .push_i      (flit_valid_i[near] && (queued || !admit[near])),
          .push_queue_i(level),
          .push_data_i (entering),
          .push_tag_i  (1'b0),
          .occupied_o  (occupied),
          .front_tags_o(unused_tags),
          .pop_i       (queued && admit[near]),
          .pop_queue_i (served),
          .pop_data_o  (front)
      );

      assign queued = occupied[served];
      assign here = occupied | (flit_valid_i[near] ? LEVELS'(1) << level : '0);
      assign admitted = queued ? front : entering;
    end else begin : g_direct
      assign here = {LEVELS{flit_valid_i[near]}};
      assign admitted = entering;
    end

    assign waiting[near*LEVELS+:LEVELS] = here;
    assign wants[near] = here[served];

    cubenoc_delay_line #(.CYCLES(FLIT_CYCLES), .DATA_BITS(FLIT_BITS)) u_flits (
        .clk_i,
        .rst_ni,
        .valid_i(admit[near]),
        .data_i (admitted),
        .valid_o(flit_valid_o[FAR]),
        .data_o (leaving)
    );

    assign flit_vc_o[FAR*VC_BITS+:VC_BITS] = leaving[PAYLOAD_BITS+HEADER_BITS+:VC_BITS];
    assign flit_header_o[FAR*HEADER_BITS+:HEADER_BITS] = leaving[PAYLOAD_BITS+:HEADER_BITS];
    assign flit_payload_o[FAR*PAYLOAD_BITS+:PAYLOAD_BITS] = leaving[0+:PAYLOAD_BITS];

    cubenoc_delay_line #(.CYCLES(CREDIT_CYCLES), .DATA_BITS(VC_BITS)) u_credits (
        .clk_i,
        .rst_ni,
        .valid_i(credit_valid_i[near]),
        .data_i (credit_vc_i[near*VC_BITS+:VC_BITS]),
        .valid_o(credit_valid_o[FAR]),
        .data_o (credit_vc_o[FAR*VC_BITS+:VC_BITS])
    );
  end

endmodule
