// Joins CORES cores to one port of a router. cubenoc_injector cuts their messages into packets and
// sends them, and cubenoc_ejector buffers what the router delivers. The two halves share no state,
// so a core that refuses flits can still send.
//
// The interface stores no outgoing message. Each core offers its next flit for each virtual
// network, and `offer_taken_o` tells it when to move on. Queue core * VNETS + vnet has that slice
// of the offers and of the stalls. Towards the router, the interface follows the same credit
// protocol as another router. Each half moves at most RATE_FLITS flits in RATE_CYCLES cycles.
//
// Tree slot s counts as virtual network VNETS + s, so with TREES each core has so many more queues.
// Where several cores share the port, bit s * CORES + c of TREE_CORES makes core c a member of the
// tree in slot s. The interface then joins their reductions, and forks what arrives.
module cubenoc_network_interface #(
    parameter  int          CORES           = 1,
    parameter  int          VCS             = 4,
    parameter  int          VNETS           = 1,
    parameter  int          BUFFER_FLITS    = 8,
    parameter  int          PACKET_FLITS    = 8,
    parameter  int          HEADER_BITS     = 38,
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
    localparam int          QUEUES          = CORES * (VNETS + TREES),
    localparam int          VC_BITS         = cubenoc_pkg::index_bits(VCS * VNETS + TREES)
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,

    input  logic [QUEUES-1:0]              offer_valid_i,
    input  logic [QUEUES*HEADER_BITS-1:0]  offer_header_i,
    input  logic [QUEUES*PAYLOAD_BITS-1:0] offer_payload_i,
    output logic [QUEUES-1:0]              offer_taken_o,

    input  logic [QUEUES-1:0]              stall_i,
    output logic                           arrival_valid_o,
    output logic [VC_BITS-1:0]             arrival_vc_o,
    output logic [HEADER_BITS-1:0]         arrival_header_o,
    output logic [PAYLOAD_BITS-1:0]        arrival_payload_o,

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

  cubenoc_injector #(
      .CORES(CORES), .VCS(VCS), .VNETS(VNETS), .BUFFER_FLITS(BUFFER_FLITS),
      .PACKET_FLITS(PACKET_FLITS), .HEADER_BITS(HEADER_BITS), .PAYLOAD_BITS(PAYLOAD_BITS),
      .OFFSET_BITS(OFFSET_BITS), .OFFERED_OFFSETS(OFFERED_OFFSETS), .LEVELS(LEVELS),
      .PRIORITIES(PRIORITIES), .ORDERED(ORDERED), .CORE_BITS(CORE_BITS),
      .DESTINATION_LSB(DESTINATION_LSB), .ADDRESS_BITS(ADDRESS_BITS), .SOURCE_LSB(SOURCE_LSB),
      .SOURCE_BITS(SOURCE_BITS), .RATE_FLITS(RATE_FLITS), .RATE_CYCLES(RATE_CYCLES), .TREES(TREES),
      .OPERATION_LSB(OPERATION_LSB), .TREE_CORES(TREE_CORES), .TAIL_CREDIT(TAIL_CREDIT)
  ) u_injector (.*);

  cubenoc_ejector #(
      .CORES(CORES), .VCS(VCS), .VNETS(VNETS), .BUFFER_FLITS(BUFFER_FLITS),
      .HEADER_BITS(HEADER_BITS), .PAYLOAD_BITS(PAYLOAD_BITS), .LEVELS(LEVELS),
      .PRIORITIES(PRIORITIES), .RATE_FLITS(RATE_FLITS), .RATE_CYCLES(RATE_CYCLES), .TREES(TREES),
      .CORE_BITS(CORE_BITS), .TREE_CORES(TREE_CORES), .WHOLE_PACKETS(WHOLE_PACKETS)
  ) u_ejector (.*);

endmodule
