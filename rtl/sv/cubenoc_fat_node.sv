// The network interfaces of a node whose cores share one port of their router.
//
// This module holds no router: its flit and credit pins go to the shared port of a cubenoc_router
// beside it. The C++ class FatNode is the whole node, and so corresponds to this module and that
// router together.
//
// Interface 0 is on the shared port. Messages between the node's own cores bypass the router, so
// that they take none of that port's bandwidth. Interface 1 + c carries those for core c. Its
// outputs towards the router are wired back to its own inputs, which gives it the packets, credits
// and stalls of any other interface. A bypass has one VC for each virtual network, so it keeps
// packets in order without being told to. Trees use only interface 0, and a bypass never takes an offer
// from a slot's queue. On a virtual network with whole packets, cores too must use only interface 0.
module cubenoc_fat_node #(
    parameter  int          CORES           = 2,
    parameter  int          VCS             = 4,
    parameter  int          VNETS           = 1,
    parameter  int          BUFFER_FLITS    = 8,
    parameter  int          PACKET_FLITS    = 8,
    parameter  int          HEADER_BITS     = 39,
    parameter  int          PAYLOAD_BITS    = 128,
    parameter  int          OFFSET_BITS     = 16,
    parameter  bit          OFFERED_OFFSETS = 1'b0,
    parameter  int          LEVELS          = 1,
    parameter  logic [15:0] PRIORITIES      = 16'h0,
    parameter  logic [3:0]  ORDERED         = 4'b0,
    parameter  int          CORE_BITS       = 0,
    parameter  int          DESTINATION_LSB = 6,
    parameter  int          ADDRESS_BITS    = 4,
    parameter  int          SOURCE_LSB      = 10,
    parameter  int          SOURCE_BITS     = 4,
    parameter  int          RATE_FLITS      = 1,
    parameter  int          RATE_CYCLES     = 1,
    parameter  int          TREES           = 0,
    parameter  int          OPERATION_LSB   = 10,
    parameter  logic [cubenoc_pkg::at_least_one(TREES*CORES)-1:0] TREE_CORES = '0,
    parameter  bit          TAIL_CREDIT     = 1'b0,
    parameter  logic [3:0]  WHOLE_PACKETS   = 4'b0,
    localparam int          SINKS           = CORES + 1,
    localparam int          QUEUES          = SINKS * CORES * (VNETS + TREES),
    localparam int          VC_BITS         = cubenoc_pkg::index_bits(VCS * VNETS + TREES)
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,

    input  logic [QUEUES-1:0]              offer_valid_i,
    input  logic [QUEUES*HEADER_BITS-1:0]  offer_header_i,
    input  logic [QUEUES*PAYLOAD_BITS-1:0] offer_payload_i,
    output logic [QUEUES-1:0]              offer_taken_o,

    input  logic [CORES*(VNETS+TREES)-1:0] stall_i,
    output logic [SINKS-1:0]               arrival_valid_o,
    output logic [SINKS*VC_BITS-1:0]       arrival_vc_o,
    output logic [SINKS*HEADER_BITS-1:0]   arrival_header_o,
    output logic [SINKS*PAYLOAD_BITS-1:0]  arrival_payload_o,

    input  logic                           flit_valid_i,
    input  logic [VC_BITS-1:0]             flit_vc_i,
    input  logic [HEADER_BITS-1:0]         flit_header_i,
    input  logic [PAYLOAD_BITS-1:0]        flit_payload_i,
    output logic                           credit_valid_o,
    output logic [VC_BITS-1:0]             credit_vc_o,

    output logic                           flit_valid_o,
    output logic [VC_BITS-1:0]             flit_vc_o,
    output logic [HEADER_BITS-1:0]         flit_header_o,
    output logic [PAYLOAD_BITS-1:0]        flit_payload_o,
    input  logic                           credit_valid_i,
    input  logic [VC_BITS-1:0]             credit_vc_i
);

  // The queues of one interface.
  localparam int N = VNETS + TREES;
  localparam int Q = CORES * N;
  localparam int BYPASS_FLITS = 8;
  localparam int BYPASS_VC_BITS = cubenoc_pkg::index_bits(VNETS);

  cubenoc_network_interface #(
      .CORES(CORES), .VCS(VCS), .VNETS(VNETS), .BUFFER_FLITS(BUFFER_FLITS),
      .PACKET_FLITS(PACKET_FLITS), .HEADER_BITS(HEADER_BITS), .PAYLOAD_BITS(PAYLOAD_BITS),
      .OFFSET_BITS(OFFSET_BITS), .OFFERED_OFFSETS(OFFERED_OFFSETS), .LEVELS(LEVELS),
      .PRIORITIES(PRIORITIES), .ORDERED(ORDERED), .CORE_BITS(CORE_BITS),
      .DESTINATION_LSB(DESTINATION_LSB), .ADDRESS_BITS(ADDRESS_BITS), .SOURCE_LSB(SOURCE_LSB),
      .SOURCE_BITS(SOURCE_BITS), .RATE_FLITS(RATE_FLITS), .RATE_CYCLES(RATE_CYCLES), .TREES(TREES),
      .OPERATION_LSB(OPERATION_LSB), .TREE_CORES(TREE_CORES), .TAIL_CREDIT(TAIL_CREDIT),
      .WHOLE_PACKETS(WHOLE_PACKETS)
  ) u_shared (
      .offer_valid_i    (offer_valid_i[0+:Q]),
      .offer_header_i   (offer_header_i[0+:Q*HEADER_BITS]),
      .offer_payload_i  (offer_payload_i[0+:Q*PAYLOAD_BITS]),
      .offer_taken_o    (offer_taken_o[0+:Q]),
      .arrival_valid_o  (arrival_valid_o[0]),
      .arrival_vc_o     (arrival_vc_o[0+:VC_BITS]),
      .arrival_header_o (arrival_header_o[0+:HEADER_BITS]),
      .arrival_payload_o(arrival_payload_o[0+:PAYLOAD_BITS]),
      .*
  );

  for (genvar s = 1; s < SINKS; s++) begin : g_bypass
    logic flit_valid, credit_valid;
    logic [BYPASS_VC_BITS-1:0] flit_vc, credit_vc, arrival_vc;
    logic [HEADER_BITS-1:0] flit_header;
    logic [PAYLOAD_BITS-1:0] flit_payload;
    // Without the queues of the slots.
    logic [CORES*VNETS-1:0] offer_valid, offer_taken, stall;
    logic [CORES*VNETS*HEADER_BITS-1:0] offer_header;
    logic [CORES*VNETS*PAYLOAD_BITS-1:0] offer_payload;

    for (genvar c = 0; c < CORES; c++) begin : g_core
      localparam int FIRST = s * Q + c * N;

      assign offer_valid[c*VNETS+:VNETS] = offer_valid_i[FIRST+:VNETS];
      assign offer_header[c*VNETS*HEADER_BITS+:VNETS*HEADER_BITS] =
          offer_header_i[FIRST*HEADER_BITS+:VNETS*HEADER_BITS];
      assign offer_payload[c*VNETS*PAYLOAD_BITS+:VNETS*PAYLOAD_BITS] =
          offer_payload_i[FIRST*PAYLOAD_BITS+:VNETS*PAYLOAD_BITS];
      assign offer_taken_o[FIRST+:N] = N'(offer_taken[c*VNETS+:VNETS]);
      assign stall[c*VNETS+:VNETS] = stall_i[c*N+:VNETS];

      if (TREES > 0) begin : g_slots
        logic unused_offers;

        assign unused_offers = ^{
          offer_valid_i[FIRST+VNETS+:TREES],
          offer_header_i[(FIRST+VNETS)*HEADER_BITS+:TREES*HEADER_BITS],
          offer_payload_i[(FIRST+VNETS)*PAYLOAD_BITS+:TREES*PAYLOAD_BITS]
        };
      end
    end

    cubenoc_network_interface #(
        .CORES(CORES), .VCS(1), .VNETS(VNETS), .BUFFER_FLITS(BYPASS_FLITS),
        .PACKET_FLITS(PACKET_FLITS), .HEADER_BITS(HEADER_BITS), .PAYLOAD_BITS(PAYLOAD_BITS),
        .OFFSET_BITS(OFFSET_BITS), .OFFERED_OFFSETS(OFFERED_OFFSETS), .LEVELS(LEVELS),
        .PRIORITIES(PRIORITIES)
    ) u_bypass (
        .clk_i,
        .rst_ni,
        .offer_valid_i    (offer_valid),
        .offer_header_i   (offer_header),
        .offer_payload_i  (offer_payload),
        .offer_taken_o    (offer_taken),
        .stall_i          (stall),
        .arrival_valid_o  (arrival_valid_o[s]),
        .arrival_vc_o     (arrival_vc),
        .arrival_header_o (arrival_header_o[s*HEADER_BITS+:HEADER_BITS]),
        .arrival_payload_o(arrival_payload_o[s*PAYLOAD_BITS+:PAYLOAD_BITS]),
        .flit_valid_i     (flit_valid),
        .flit_vc_i        (flit_vc),
        .flit_header_i    (flit_header),
        .flit_payload_i   (flit_payload),
        .credit_valid_o   (credit_valid),
        .credit_vc_o      (credit_vc),
        .flit_valid_o     (flit_valid),
        .flit_vc_o        (flit_vc),
        .flit_header_o    (flit_header),
        .flit_payload_o   (flit_payload),
        .credit_valid_i   (credit_valid),
        .credit_vc_i      (credit_vc)
    );

    assign arrival_vc_o[s*VC_BITS+:VC_BITS] = VC_BITS'(arrival_vc);
  end

endmodule
