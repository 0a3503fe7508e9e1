// The receiving half of a network interface. It buffers each VC, and hands the cores one flit a
// cycle.
//
// Each flit's tag in the buffer is the core that it is for. An arbiter picks, by priority and then
// in turn, among the VCs whose front flit's core is not stalling that virtual network. A stalled flit
// stays in the buffer and its credit stays with it, which is how a core's back-pressure reaches the
// network.
//
// The ejector does not reassemble messages. Flits of packets on different VCs interleave, and a
// core tells them apart by their headers.
module cubenoc_ejector #(
    parameter  int          CORES        = 1,
    parameter  int          VCS          = 4,
    parameter  int          VNETS        = 1,
    parameter  int          BUFFER_FLITS = 8,
    parameter  int          HEADER_BITS  = 38,
    parameter  int          PAYLOAD_BITS = 128,
    parameter  int          LEVELS       = 1,
    parameter  logic [15:0] PRIORITIES   = 16'h0,
    parameter  int          RATE_FLITS   = 1,
    parameter  int          RATE_CYCLES  = 1,
    localparam int          VC_BITS      = cubenoc_pkg::index_bits(VCS * VNETS)
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    flit_valid_i,
    input  logic [VC_BITS-1:0]      flit_vc_i,
    input  logic [HEADER_BITS-1:0]  flit_header_i,
    input  logic [PAYLOAD_BITS-1:0] flit_payload_i,
    output logic                    credit_valid_o,
    output logic [VC_BITS-1:0]      credit_vc_o,
    input  logic [CORES*VNETS-1:0]  stall_i,
    output logic                    arrival_valid_o,
    output logic [VC_BITS-1:0]      arrival_vc_o,
    output logic [HEADER_BITS-1:0]  arrival_header_o,
    output logic [PAYLOAD_BITS-1:0] arrival_payload_o
);

  localparam int V = VCS * VNETS;
  localparam int FLIT_BITS = HEADER_BITS + PAYLOAD_BITS;
  localparam int CORE_WIDTH = cubenoc_pkg::index_bits(CORES);

  typedef logic [VC_BITS-1:0] vc_t;
  typedef logic [V-1:0] vc_mask_t;
  typedef logic [CORE_WIDTH-1:0] core_t;
  typedef struct packed {
    logic [HEADER_BITS-1:0]  header;
    logic [PAYLOAD_BITS-1:0] payload;
  } flit_t;

  logic received, open;
  vc_t received_vc;
  flit_t received_flit;
  vc_mask_t occupied, request, grant;
  logic [V*CORE_WIDTH-1:0] front_cores;

  cubenoc_delay_line #(.CYCLES(1), .DATA_BITS(VC_BITS + FLIT_BITS)) u_flits (
      .clk_i,
      .rst_ni,
      .valid_i(flit_valid_i),
      .data_i ({flit_vc_i, flit_header_i, flit_payload_i}),
      .valid_o(received),
      .data_o ({received_vc, received_flit})
  );

  cubenoc_fifo #(
      .QUEUES(V), .DEPTH(BUFFER_FLITS), .DATA_BITS(FLIT_BITS), .TAG_BITS(CORE_WIDTH)
  ) u_buffer (
      .clk_i,
      .rst_ni,
      .push_i      (received),
      .push_queue_i(received_vc),
      .push_data_i (received_flit),
      .push_tag_i  (CORE_WIDTH'(received_flit.header >> cubenoc_pkg::CORE_LSB)),
      .occupied_o  (occupied),
      .front_tags_o(front_cores),
      .pop_i       (arrival_valid_o),
      .pop_queue_i (arrival_vc_o),
      .pop_data_o  ({arrival_header_o, arrival_payload_o})
  );

  for (genvar v = 0; v < V; v++) begin : g_vc
    core_t core;

    assign core = CORES > 1 ? front_cores[v*CORE_WIDTH+:CORE_WIDTH] : '0;
    assign request[v] = occupied[v] && !stall_i[32'(core)*VNETS+v/VCS];
  end

  cubenoc_pacer #(.RATE_FLITS(RATE_FLITS), .RATE_CYCLES(RATE_CYCLES)) u_pacer (
      .clk_i,
      .rst_ni,
      .waiting_i(request != '0),
      .open_o   (open)
  );

  assign arrival_valid_o = open && request != '0;

  cubenoc_priority_arbiter #(
      .VNETS(VNETS), .EACH(VCS), .LEVELS(LEVELS), .PRIORITIES(PRIORITIES)
  ) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(open ? request : '0),
      .grant_o  (grant)
  );
  cubenoc_encoder #(.N(V)) u_vc (.onehot_i(grant), .index_o(arrival_vc_o));

  cubenoc_delay_line #(.CYCLES(2), .DATA_BITS(VC_BITS)) u_credits (
      .clk_i,
      .rst_ni,
      .valid_i(arrival_valid_o),
      .data_i (arrival_vc_o),
      .valid_o(credit_valid_o),
      .data_o (credit_vc_o)
  );

endmodule
