// The receiving half of a network interface. It buffers each VC, and hands the cores one flit a
// cycle.
//
// Each flit's tag in the buffer is the core that it is for. An arbiter picks, by priority and then
// in turn, among the VCs whose front flit's core is not stalling that virtual network. A stalled flit
// stays in the buffer and its credit stays with it, which is how a core's back-pressure reaches the
// network.
//
// At a shared port, a tree's flit whose `eject` is 0 is for all members there. If a cubenoc_node_fork
// hands it to one of them alone, the header of that arrival names the core and has `eject` set.
//
// The ejector does not reassemble messages. Flits of packets on different VCs interleave, and a
// core tells them apart by their headers. On the virtual networks in WHOLE_PACKETS they do not: a
// packet that has begun to arrive bars the other VCs until its tail. Such a packet already holds
// every VC on its way, so the packets that it bars cannot hold it up.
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
    parameter  int          TREES        = 0,
    parameter  int          CORE_BITS    = 0,
    parameter  logic [cubenoc_pkg::at_least_one(TREES*CORES)-1:0] TREE_CORES = '0,
    parameter  logic [3:0]  WHOLE_PACKETS = 4'b0,
    localparam int          QUEUES       = CORES * (VNETS + TREES),
    localparam int          VC_BITS      = cubenoc_pkg::index_bits(VCS * VNETS + TREES)
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    flit_valid_i,
    input  logic [VC_BITS-1:0]      flit_vc_i,
    input  logic [HEADER_BITS-1:0]  flit_header_i,
    input  logic [PAYLOAD_BITS-1:0] flit_payload_i,
    output logic                    credit_valid_o,
    output logic [VC_BITS-1:0]      credit_vc_o,
    input  logic [QUEUES-1:0]       stall_i,
    output logic                    arrival_valid_o,
    output logic [VC_BITS-1:0]      arrival_vc_o,
    output logic [HEADER_BITS-1:0]  arrival_header_o,
    output logic [PAYLOAD_BITS-1:0] arrival_payload_o
);

  localparam int V = VCS * VNETS + TREES;
  localparam int FLIT_BITS = HEADER_BITS + PAYLOAD_BITS;
  localparam int CORE_WIDTH = cubenoc_pkg::index_bits(CORES);
  localparam bit FORKS = TREES > 0 && CORES > 1;
  localparam int EJECT = cubenoc_pkg::CORE_LSB + CORE_BITS;
  // Upwards: the core and, with FORKS, whether the flit is for that core alone.
  localparam int TAG_BITS = CORE_WIDTH + (FORKS ? 1 : 0);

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
  vc_mask_t occupied, barred, request, grant;
  logic [V*TAG_BITS-1:0] front_tags;
  logic [HEADER_BITS-1:0] received_header, front_header;
  // By VC, for a flit that is being forked: it goes to that one core, and stays for others.
  vc_mask_t single, stays;
  core_t takers[V];
  logic pop;

  cubenoc_delay_line #(.CYCLES(1), .DATA_BITS(VC_BITS + FLIT_BITS)) u_flits (
      .clk_i,
      .rst_ni,
      .valid_i(flit_valid_i),
      .data_i ({flit_vc_i, flit_header_i, flit_payload_i}),
      .valid_o(received),
      .data_o ({received_vc, received_flit})
  );

  assign received_header = received_flit.header;

  cubenoc_fifo #(
      .QUEUES(V), .DEPTH(BUFFER_FLITS), .DATA_BITS(FLIT_BITS), .TAG_BITS(TAG_BITS)
  ) u_buffer (
      .clk_i,
      .rst_ni,
      .push_i      (received),
      .push_queue_i(received_vc),
      .push_data_i (received_flit),
      .push_tag_i  (TAG_BITS'({received_header[EJECT], CORE_WIDTH'(received_header >> cubenoc_pkg::CORE_LSB)})),
      .occupied_o  (occupied),
      .front_tags_o(front_tags),
      .pop_i       (pop),
      .pop_queue_i (arrival_vc_o),
      .pop_data_o  ({front_header, arrival_payload_o})
  );

  for (genvar v = 0; v < V; v++) begin : g_vc
    localparam int VNET = v < VCS * VNETS ? v / VCS : VNETS + v - VCS * VNETS;
    core_t core;
    logic [CORES-1:0] stalls;

    for (genvar c = 0; c < CORES; c++) begin : g_core
      assign stalls[c] = stall_i[c*(VNETS+TREES)+VNET];
    end

    if (VNET < VNETS && WHOLE_PACKETS[VNET%4]) begin : g_whole_packets
      logic barred_q;

      always_ff @(posedge clk_i) begin
        if (!rst_ni) barred_q <= 1'b0;
        else if (grant[VNET*VCS+:VCS] != '0) barred_q <= !grant[v] && !front_header[cubenoc_pkg::TAIL];
      end

      assign barred[v] = barred_q;
    end else begin : g_interleaved
      assign barred[v] = 1'b0;
    end

    assign core = CORES > 1 ? front_tags[v*TAG_BITS+:CORE_WIDTH] : '0;

    if (FORKS && VNET >= VNETS) begin : g_fork
      logic forks, ready, only_one, last;

      cubenoc_node_fork #(.CORES(CORES), .MEMBERS(TREE_CORES[(VNET-VNETS)*CORES+:CORES])) u_fork (
          .clk_i,
          .rst_ni,
          .stall_i (stalls),
          .ready_o (ready),
          .serve_i (grant[v] && forks),
          .single_o(only_one),
          .core_o  (takers[v]),
          .last_o  (last)
      );

      assign forks = !front_tags[v*TAG_BITS+CORE_WIDTH];
      assign request[v] = occupied[v] && !barred[v] && (forks ? ready : !stalls[core]);
      assign single[v] = forks && only_one;
      assign stays[v] = forks && !last;
    end else begin : g_one_core
      logic unused_tag;

      assign request[v] = occupied[v] && !barred[v] && !stalls[core];
      assign {single[v], stays[v]} = '0;
      assign takers[v] = '0;
      assign unused_tag = front_tags[(v+1)*TAG_BITS-1];
    end
  end

  cubenoc_pacer #(.RATE_FLITS(RATE_FLITS), .RATE_CYCLES(RATE_CYCLES)) u_pacer (
      .clk_i,
      .rst_ni,
      .waiting_i(request != '0),
      .open_o   (open)
  );

  assign arrival_valid_o = open && request != '0;
  assign pop = arrival_valid_o && (grant & stays) == '0;

  always_comb begin
    arrival_header_o = front_header;
    if ((grant & single) != '0) begin
      arrival_header_o[EJECT:cubenoc_pkg::CORE_LSB] =
          (CORE_BITS + 1)'(1) << CORE_BITS | (CORE_BITS + 1)'(takers[arrival_vc_o]);
    end
  end

  cubenoc_priority_arbiter #(
      .VNETS(VNETS), .EACH(VCS), .LEVELS(LEVELS), .PRIORITIES(PRIORITIES), .TREES(TREES)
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
      .valid_i(pop),
      .data_i (arrival_vc_o),
      .valid_o(credit_valid_o),
      .data_o (credit_vc_o)
  );

endmodule
