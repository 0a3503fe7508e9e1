// The network that `cubenoc export` wrote: 2 routers and 2 cores.

// cubenoc_router
`define CUBENOC_PARAMETERS_0 \
    .VCS(2), \
    .VNETS(1), \
    .BUFFER_FLITS(8), \
    .HEADER_BITS(31), \
    .PAYLOAD_BITS(32), \
    .PORTS(5), \
    .LINK_PORTS(4), \
    .LANES(1), \
    .CORE_PORTS(1), \
    .SHARED(1'b0), \
    .STAGES(3), \
    .ARBITER(0), \
    .ROUTING(0), \
    .CLASSES(1), \
    .ADAPTIVE(1'b0), \
    .CUBE(0), \
    .DIMENSIONS(2), \
    .RADIX(512'h0000000100000002), \
    .ROUTE_HOPS(0), \
    .ROUTE_CLASSES(1), \
    .TABLE_BITS(1), \
    .TABLE_BY_CORE(1'b0), \
    .TABLE_BY_INPUT(1'b0), \
    .CORE_BITS(0), \
    .EJECT_BITS(1), \
    .CLASS_BITS(0), \
    .ADDRESS_BITS(1), \
    .TIE_BITS(0), \
    .INTERMEDIATE_BITS(0), \
    .HOP_PORT_BITS(2)

// cubenoc_network_interface
`define CUBENOC_PARAMETERS_1 \
    .VCS(2), \
    .VNETS(1), \
    .BUFFER_FLITS(8), \
    .HEADER_BITS(31), \
    .PAYLOAD_BITS(32), \
    .CORES(1), \
    .PACKET_FLITS(8), \
    .OFFSET_BITS(16)

// cubenoc_link
`define CUBENOC_PARAMETERS_2 \
    .VCS(2), \
    .VNETS(1), \
    .BUFFER_FLITS(8), \
    .HEADER_BITS(31), \
    .PAYLOAD_BITS(32), \
    .LATENCY_CYCLES(1), \
    .HALF_DUPLEX(1'b0), \
    .TURNAROUND_CYCLES(0), \
    .BURST_FLITS(8)

module cubenoc_network #(
    localparam int HEADER_BITS  = 31,
    localparam int PAYLOAD_BITS = 32,
    localparam int VC_BITS      = 1,
    localparam int QUEUES       = 2,
    localparam int SINKS        = 2,
    localparam int STALLS       = 2
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic [QUEUES-1:0] offer_valid_i,
    input  logic [QUEUES*HEADER_BITS-1:0] offer_header_i,
    input  logic [QUEUES*PAYLOAD_BITS-1:0] offer_payload_i,
    output logic [QUEUES-1:0] offer_taken_o,
    input  logic [STALLS-1:0] stall_i,
    output logic [SINKS-1:0] arrival_valid_o,
    output logic [SINKS*VC_BITS-1:0] arrival_vc_o,
    output logic [SINKS*HEADER_BITS-1:0] arrival_header_o,
    output logic [SINKS*PAYLOAD_BITS-1:0] arrival_payload_o
);

  // Router 0.
  logic [5-1:0] r0_flit_valid_in, r0_flit_valid_out;
  logic [5*VC_BITS-1:0] r0_flit_vc_in, r0_flit_vc_out;
  logic [5*HEADER_BITS-1:0] r0_flit_header_in, r0_flit_header_out;
  logic [5*PAYLOAD_BITS-1:0] r0_flit_payload_in, r0_flit_payload_out;
  logic [5-1:0] r0_credit_valid_in, r0_credit_valid_out;
  logic [5*VC_BITS-1:0] r0_credit_vc_in, r0_credit_vc_out;
  cubenoc_router #(`CUBENOC_PARAMETERS_0) u_router_0 (
      .clk_i,
      .rst_ni,
      .address_i(1'h0),
      .table_i(1'h0),
      .flit_valid_i(r0_flit_valid_in),
      .flit_valid_o(r0_flit_valid_out),
      .flit_vc_i(r0_flit_vc_in),
      .flit_vc_o(r0_flit_vc_out),
      .flit_header_i(r0_flit_header_in),
      .flit_header_o(r0_flit_header_out),
      .flit_payload_i(r0_flit_payload_in),
      .flit_payload_o(r0_flit_payload_out),
      .credit_valid_i(r0_credit_valid_in),
      .credit_valid_o(r0_credit_valid_out),
      .credit_vc_i(r0_credit_vc_in),
      .credit_vc_o(r0_credit_vc_out)
  );

  // First core 0, first queue 0, first sink 0.
  cubenoc_network_interface #(`CUBENOC_PARAMETERS_1) u_interface_0 (
      .clk_i,
      .rst_ni,
      .offer_valid_i(offer_valid_i[0+:1]),
      .offer_header_i(offer_header_i[0+:HEADER_BITS]),
      .offer_payload_i(offer_payload_i[0+:PAYLOAD_BITS]),
      .offer_taken_o(offer_taken_o[0+:1]),
      .stall_i(stall_i[0+:1]),
      .arrival_valid_o(arrival_valid_o[0+:1]),
      .arrival_vc_o(arrival_vc_o[0+:VC_BITS]),
      .arrival_header_o(arrival_header_o[0+:HEADER_BITS]),
      .arrival_payload_o(arrival_payload_o[0+:PAYLOAD_BITS]),
      .flit_valid_i(r0_flit_valid_out[4+:1]),
      .flit_valid_o(r0_flit_valid_in[4+:1]),
      .flit_vc_i(r0_flit_vc_out[4*VC_BITS+:VC_BITS]),
      .flit_vc_o(r0_flit_vc_in[4*VC_BITS+:VC_BITS]),
      .flit_header_i(r0_flit_header_out[4*HEADER_BITS+:HEADER_BITS]),
      .flit_header_o(r0_flit_header_in[4*HEADER_BITS+:HEADER_BITS]),
      .flit_payload_i(r0_flit_payload_out[4*PAYLOAD_BITS+:PAYLOAD_BITS]),
      .flit_payload_o(r0_flit_payload_in[4*PAYLOAD_BITS+:PAYLOAD_BITS]),
      .credit_valid_i(r0_credit_valid_out[4+:1]),
      .credit_valid_o(r0_credit_valid_in[4+:1]),
      .credit_vc_i(r0_credit_vc_out[4*VC_BITS+:VC_BITS]),
      .credit_vc_o(r0_credit_vc_in[4*VC_BITS+:VC_BITS])
  );

  // Router 1.
  logic [5-1:0] r1_flit_valid_in, r1_flit_valid_out;
  logic [5*VC_BITS-1:0] r1_flit_vc_in, r1_flit_vc_out;
  logic [5*HEADER_BITS-1:0] r1_flit_header_in, r1_flit_header_out;
  logic [5*PAYLOAD_BITS-1:0] r1_flit_payload_in, r1_flit_payload_out;
  logic [5-1:0] r1_credit_valid_in, r1_credit_valid_out;
  logic [5*VC_BITS-1:0] r1_credit_vc_in, r1_credit_vc_out;
  cubenoc_router #(`CUBENOC_PARAMETERS_0) u_router_1 (
      .clk_i,
      .rst_ni,
      .address_i(1'h1),
      .table_i(1'h0),
      .flit_valid_i(r1_flit_valid_in),
      .flit_valid_o(r1_flit_valid_out),
      .flit_vc_i(r1_flit_vc_in),
      .flit_vc_o(r1_flit_vc_out),
      .flit_header_i(r1_flit_header_in),
      .flit_header_o(r1_flit_header_out),
      .flit_payload_i(r1_flit_payload_in),
      .flit_payload_o(r1_flit_payload_out),
      .credit_valid_i(r1_credit_valid_in),
      .credit_valid_o(r1_credit_valid_out),
      .credit_vc_i(r1_credit_vc_in),
      .credit_vc_o(r1_credit_vc_out)
  );

  // First core 1, first queue 1, first sink 1.
  cubenoc_network_interface #(`CUBENOC_PARAMETERS_1) u_interface_1 (
      .clk_i,
      .rst_ni,
      .offer_valid_i(offer_valid_i[1+:1]),
      .offer_header_i(offer_header_i[HEADER_BITS+:HEADER_BITS]),
      .offer_payload_i(offer_payload_i[PAYLOAD_BITS+:PAYLOAD_BITS]),
      .offer_taken_o(offer_taken_o[1+:1]),
      .stall_i(stall_i[1+:1]),
      .arrival_valid_o(arrival_valid_o[1+:1]),
      .arrival_vc_o(arrival_vc_o[VC_BITS+:VC_BITS]),
      .arrival_header_o(arrival_header_o[HEADER_BITS+:HEADER_BITS]),
      .arrival_payload_o(arrival_payload_o[PAYLOAD_BITS+:PAYLOAD_BITS]),
      .flit_valid_i(r1_flit_valid_out[4+:1]),
      .flit_valid_o(r1_flit_valid_in[4+:1]),
      .flit_vc_i(r1_flit_vc_out[4*VC_BITS+:VC_BITS]),
      .flit_vc_o(r1_flit_vc_in[4*VC_BITS+:VC_BITS]),
      .flit_header_i(r1_flit_header_out[4*HEADER_BITS+:HEADER_BITS]),
      .flit_header_o(r1_flit_header_in[4*HEADER_BITS+:HEADER_BITS]),
      .flit_payload_i(r1_flit_payload_out[4*PAYLOAD_BITS+:PAYLOAD_BITS]),
      .flit_payload_o(r1_flit_payload_in[4*PAYLOAD_BITS+:PAYLOAD_BITS]),
      .credit_valid_i(r1_credit_valid_out[4+:1]),
      .credit_valid_o(r1_credit_valid_in[4+:1]),
      .credit_vc_i(r1_credit_vc_out[4*VC_BITS+:VC_BITS]),
      .credit_vc_o(r1_credit_vc_in[4*VC_BITS+:VC_BITS])
  );

  // Router 0 port 0 and router 1 port 1.
  cubenoc_link #(`CUBENOC_PARAMETERS_2) u_link_0_0 (
      .clk_i,
      .rst_ni,
      .flit_valid_i({r1_flit_valid_out[1+:1], r0_flit_valid_out[0+:1]}),
      .flit_valid_o({r1_flit_valid_in[1+:1], r0_flit_valid_in[0+:1]}),
      .flit_vc_i({r1_flit_vc_out[VC_BITS+:VC_BITS], r0_flit_vc_out[0+:VC_BITS]}),
      .flit_vc_o({r1_flit_vc_in[VC_BITS+:VC_BITS], r0_flit_vc_in[0+:VC_BITS]}),
      .flit_header_i({r1_flit_header_out[HEADER_BITS+:HEADER_BITS], r0_flit_header_out[0+:HEADER_BITS]}),
      .flit_header_o({r1_flit_header_in[HEADER_BITS+:HEADER_BITS], r0_flit_header_in[0+:HEADER_BITS]}),
      .flit_payload_i({r1_flit_payload_out[PAYLOAD_BITS+:PAYLOAD_BITS], r0_flit_payload_out[0+:PAYLOAD_BITS]}),
      .flit_payload_o({r1_flit_payload_in[PAYLOAD_BITS+:PAYLOAD_BITS], r0_flit_payload_in[0+:PAYLOAD_BITS]}),
      .credit_valid_i({r1_credit_valid_out[1+:1], r0_credit_valid_out[0+:1]}),
      .credit_valid_o({r1_credit_valid_in[1+:1], r0_credit_valid_in[0+:1]}),
      .credit_vc_i({r1_credit_vc_out[VC_BITS+:VC_BITS], r0_credit_vc_out[0+:VC_BITS]}),
      .credit_vc_o({r1_credit_vc_in[VC_BITS+:VC_BITS], r0_credit_vc_in[0+:VC_BITS]})
  );

  // Router 0 port 1 has no link.
  assign r0_flit_valid_in[1+:1] = '0;
  assign r0_flit_vc_in[VC_BITS+:VC_BITS] = '0;
  assign r0_flit_header_in[HEADER_BITS+:HEADER_BITS] = '0;
  assign r0_flit_payload_in[PAYLOAD_BITS+:PAYLOAD_BITS] = '0;
  assign r0_credit_valid_in[1+:1] = '0;
  assign r0_credit_vc_in[VC_BITS+:VC_BITS] = '0;
  wire unused_0_1 = ^{
      r0_flit_valid_out[1+:1],
      r0_flit_vc_out[VC_BITS+:VC_BITS],
      r0_flit_header_out[HEADER_BITS+:HEADER_BITS],
      r0_flit_payload_out[PAYLOAD_BITS+:PAYLOAD_BITS],
      r0_credit_valid_out[1+:1],
      r0_credit_vc_out[VC_BITS+:VC_BITS]};

  // Router 0 port 2 has no link.
  assign r0_flit_valid_in[2+:1] = '0;
  assign r0_flit_vc_in[2*VC_BITS+:VC_BITS] = '0;
  assign r0_flit_header_in[2*HEADER_BITS+:HEADER_BITS] = '0;
  assign r0_flit_payload_in[2*PAYLOAD_BITS+:PAYLOAD_BITS] = '0;
  assign r0_credit_valid_in[2+:1] = '0;
  assign r0_credit_vc_in[2*VC_BITS+:VC_BITS] = '0;
  wire unused_0_2 = ^{
      r0_flit_valid_out[2+:1],
      r0_flit_vc_out[2*VC_BITS+:VC_BITS],
      r0_flit_header_out[2*HEADER_BITS+:HEADER_BITS],
      r0_flit_payload_out[2*PAYLOAD_BITS+:PAYLOAD_BITS],
      r0_credit_valid_out[2+:1],
      r0_credit_vc_out[2*VC_BITS+:VC_BITS]};

  // Router 0 port 3 has no link.
  assign r0_flit_valid_in[3+:1] = '0;
  assign r0_flit_vc_in[3*VC_BITS+:VC_BITS] = '0;
  assign r0_flit_header_in[3*HEADER_BITS+:HEADER_BITS] = '0;
  assign r0_flit_payload_in[3*PAYLOAD_BITS+:PAYLOAD_BITS] = '0;
  assign r0_credit_valid_in[3+:1] = '0;
  assign r0_credit_vc_in[3*VC_BITS+:VC_BITS] = '0;
  wire unused_0_3 = ^{
      r0_flit_valid_out[3+:1],
      r0_flit_vc_out[3*VC_BITS+:VC_BITS],
      r0_flit_header_out[3*HEADER_BITS+:HEADER_BITS],
      r0_flit_payload_out[3*PAYLOAD_BITS+:PAYLOAD_BITS],
      r0_credit_valid_out[3+:1],
      r0_credit_vc_out[3*VC_BITS+:VC_BITS]};

  // Router 1 port 0 has no link.
  assign r1_flit_valid_in[0+:1] = '0;
  assign r1_flit_vc_in[0+:VC_BITS] = '0;
  assign r1_flit_header_in[0+:HEADER_BITS] = '0;
  assign r1_flit_payload_in[0+:PAYLOAD_BITS] = '0;
  assign r1_credit_valid_in[0+:1] = '0;
  assign r1_credit_vc_in[0+:VC_BITS] = '0;
  wire unused_1_0 = ^{
      r1_flit_valid_out[0+:1],
      r1_flit_vc_out[0+:VC_BITS],
      r1_flit_header_out[0+:HEADER_BITS],
      r1_flit_payload_out[0+:PAYLOAD_BITS],
      r1_credit_valid_out[0+:1],
      r1_credit_vc_out[0+:VC_BITS]};

  // Router 1 port 2 has no link.
  assign r1_flit_valid_in[2+:1] = '0;
  assign r1_flit_vc_in[2*VC_BITS+:VC_BITS] = '0;
  assign r1_flit_header_in[2*HEADER_BITS+:HEADER_BITS] = '0;
  assign r1_flit_payload_in[2*PAYLOAD_BITS+:PAYLOAD_BITS] = '0;
  assign r1_credit_valid_in[2+:1] = '0;
  assign r1_credit_vc_in[2*VC_BITS+:VC_BITS] = '0;
  wire unused_1_2 = ^{
      r1_flit_valid_out[2+:1],
      r1_flit_vc_out[2*VC_BITS+:VC_BITS],
      r1_flit_header_out[2*HEADER_BITS+:HEADER_BITS],
      r1_flit_payload_out[2*PAYLOAD_BITS+:PAYLOAD_BITS],
      r1_credit_valid_out[2+:1],
      r1_credit_vc_out[2*VC_BITS+:VC_BITS]};

  // Router 1 port 3 has no link.
  assign r1_flit_valid_in[3+:1] = '0;
  assign r1_flit_vc_in[3*VC_BITS+:VC_BITS] = '0;
  assign r1_flit_header_in[3*HEADER_BITS+:HEADER_BITS] = '0;
  assign r1_flit_payload_in[3*PAYLOAD_BITS+:PAYLOAD_BITS] = '0;
  assign r1_credit_valid_in[3+:1] = '0;
  assign r1_credit_vc_in[3*VC_BITS+:VC_BITS] = '0;
  wire unused_1_3 = ^{
      r1_flit_valid_out[3+:1],
      r1_flit_vc_out[3*VC_BITS+:VC_BITS],
      r1_flit_header_out[3*HEADER_BITS+:HEADER_BITS],
      r1_flit_payload_out[3*PAYLOAD_BITS+:PAYLOAD_BITS],
      r1_credit_valid_out[3+:1],
      r1_credit_vc_out[3*VC_BITS+:VC_BITS]};

endmodule
