// A two-way link between routers on different dies. It has the pins of cubenoc_link, and carries a
// flit every CYCLES_PER_FLIT cycles in each direction.
//
// A router's buffers could not cover the round trip of so long a link. So the link ends the
// routers' credit loops and runs its own. Each direction has a cubenoc_link_queue at its near end,
// which stands in for the far router's buffers, and another at its far end, which is deep enough
// for one VC to keep the link's rate. Both have a queue for each VC, because a shared queue would
// make the VCs wait for each other and so defeat the datelines.
module cubenoc_die_link #(
    parameter  int          VCS             = 4,
    parameter  int          VNETS           = 1,
    parameter  int          BUFFER_FLITS    = 8,
    parameter  int          HEADER_BITS     = 38,
    parameter  int          PAYLOAD_BITS    = 128,
    parameter  int          LATENCY_CYCLES  = 8,
    parameter  int          CYCLES_PER_FLIT = 2,
    parameter  int          LEVELS          = 1,
    parameter  logic [15:0] PRIORITIES      = 16'h0,
    parameter  int          TREES           = 0,
    localparam int          VC_BITS         = cubenoc_pkg::index_bits(VCS * VNETS + TREES)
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

  localparam int FLIT_BITS = HEADER_BITS + PAYLOAD_BITS;
  // The flits that the link sends in a round trip, rounded up, and the one that it is sending.
  localparam int FAR_FLITS = (2 * LATENCY_CYCLES + 2 * CYCLES_PER_FLIT - 1) / CYCLES_PER_FLIT;

  typedef logic [VC_BITS-1:0] vc_t;
  // The header above the payload.
  typedef logic [FLIT_BITS-1:0] flit_t;

  for (genvar near = 0; near < 2; near++) begin : g_direction
    localparam int FAR = 1 - near;
    logic sent, crossed, returned;
    vc_t sent_vc, crossed_vc, returned_vc;
    flit_t sent_flit, crossed_flit, leaving;

    cubenoc_link_queue #(
        .VCS(VCS), .VNETS(VNETS), .DEPTH(BUFFER_FLITS), .CREDITS(FAR_FLITS), .FLIT_BITS(FLIT_BITS),
        .CYCLES_PER_FLIT(CYCLES_PER_FLIT), .LEVELS(LEVELS), .PRIORITIES(PRIORITIES), .TREES(TREES)
    ) u_near (
        .clk_i,
        .rst_ni,
        .flit_valid_i  (flit_valid_i[near]),
        .flit_vc_i     (flit_vc_i[near*VC_BITS+:VC_BITS]),
        .flit_i        ({flit_header_i[near*HEADER_BITS+:HEADER_BITS],
                         flit_payload_i[near*PAYLOAD_BITS+:PAYLOAD_BITS]}),
        .flit_valid_o  (sent),
        .flit_vc_o     (sent_vc),
        .flit_o        (sent_flit),
        .credit_valid_i(returned),
        .credit_vc_i   (returned_vc)
    );

    // The register keeps the router's credit from following its flit within a cycle.
    cubenoc_delay_line #(.CYCLES(1), .DATA_BITS(VC_BITS)) u_router_credits (
        .clk_i,
        .rst_ni,
        .valid_i(sent),
        .data_i (sent_vc),
        .valid_o(credit_valid_o[near]),
        .data_o (credit_vc_o[near*VC_BITS+:VC_BITS])
    );

    cubenoc_delay_line #(.CYCLES(LATENCY_CYCLES), .DATA_BITS(VC_BITS + FLIT_BITS)) u_flits (
        .clk_i,
        .rst_ni,
        .valid_i(sent),
        .data_i ({sent_vc, sent_flit}),
        .valid_o(crossed),
        .data_o ({crossed_vc, crossed_flit})
    );

    cubenoc_link_queue #(
        .VCS(VCS), .VNETS(VNETS), .DEPTH(FAR_FLITS), .CREDITS(BUFFER_FLITS), .FLIT_BITS(FLIT_BITS),
        .LEVELS(LEVELS), .PRIORITIES(PRIORITIES), .TREES(TREES)
    ) u_far (
        .clk_i,
        .rst_ni,
        .flit_valid_i  (crossed),
        .flit_vc_i     (crossed_vc),
        .flit_i        (crossed_flit),
        .flit_valid_o  (flit_valid_o[FAR]),
        .flit_vc_o     (flit_vc_o[FAR*VC_BITS+:VC_BITS]),
        .flit_o        (leaving),
        .credit_valid_i(credit_valid_i[FAR]),
        .credit_vc_i   (credit_vc_i[FAR*VC_BITS+:VC_BITS])
    );

    assign flit_header_o[FAR*HEADER_BITS+:HEADER_BITS] = leaving[PAYLOAD_BITS+:HEADER_BITS];
    assign flit_payload_o[FAR*PAYLOAD_BITS+:PAYLOAD_BITS] = leaving[0+:PAYLOAD_BITS];

    cubenoc_delay_line #(.CYCLES(LATENCY_CYCLES), .DATA_BITS(VC_BITS)) u_credits (
        .clk_i,
        .rst_ni,
        .valid_i(flit_valid_o[FAR]),
        .data_i (flit_vc_o[FAR*VC_BITS+:VC_BITS]),
        .valid_o(returned),
        .data_o (returned_vc)
    );
  end

endmodule
