// The sending half of a network interface.
//
// Each virtual network has a cubenoc_packetiser, which says whether it has a flit with a credit. A
// round-robin arbiter picks one of those in each cycle. The virtual networks therefore interleave
// flit by flit, and one that is blocked does not hold up another.
//
// The chosen offer is taken in the same cycle, and is on the router's pins in the next. On the way
// its header gets the packetiser's head bit, tail bit and offset.
module cubenoc_injector #(
    parameter  int CORES        = 1,
    parameter  int VCS          = 4,
    parameter  int VNETS        = 1,
    parameter  int BUFFER_FLITS = 8,
    parameter  int PACKET_FLITS = 8,
    parameter  int HEADER_BITS  = 38,
    parameter  int PAYLOAD_BITS = 128,
    parameter  int OFFSET_BITS  = 16,
    localparam int QUEUES       = CORES * VNETS,
    localparam int VC_BITS      = cubenoc_pkg::index_bits(VCS * VNETS)
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,
    input  logic [QUEUES-1:0]              offer_valid_i,
    input  logic [QUEUES*HEADER_BITS-1:0]  offer_header_i,
    input  logic [QUEUES*PAYLOAD_BITS-1:0] offer_payload_i,
    output logic [QUEUES-1:0]              offer_taken_o,
    output logic                           flit_valid_o,
    output logic [VC_BITS-1:0]             flit_vc_o,
    output logic [HEADER_BITS-1:0]         flit_header_o,
    output logic [PAYLOAD_BITS-1:0]        flit_payload_o,
    input  logic                           credit_valid_i,
    input  logic [VC_BITS-1:0]             credit_vc_i
);

  localparam int V = VCS * VNETS;
  localparam int QUEUE_BITS = cubenoc_pkg::index_bits(QUEUES);

  typedef logic [VC_BITS-1:0] vc_t;
  typedef logic [V-1:0] vc_mask_t;
  typedef logic [QUEUE_BITS-1:0] queue_t;
  typedef logic [OFFSET_BITS-1:0] offset_t;

  vc_mask_t has_credit;
  logic [V*$clog2(BUFFER_FLITS+1)-1:0] unused_credits;
  // By virtual network: its next flit.
  logic [VNETS-1:0] ready, grant, head, tail;
  queue_t queues[VNETS];
  vc_t vcs[VNETS];
  offset_t offsets[VNETS];
  logic [cubenoc_pkg::index_bits(VNETS)-1:0] vnet;
  logic inject;

  for (genvar n = 0; n < VNETS; n++) begin : g_vnet
    logic [CORES-1:0] offer, last;
    logic [cubenoc_pkg::index_bits(CORES)-1:0] core;
    logic [cubenoc_pkg::index_bits(VCS)-1:0] vc;

    for (genvar c = 0; c < CORES; c++) begin : g_core
      assign offer[c] = offer_valid_i[c*VNETS+n];
      assign last[c]  = offer_header_i[(c*VNETS+n)*HEADER_BITS+cubenoc_pkg::LAST];
    end

    cubenoc_packetiser #(
        .CORES(CORES), .VCS(VCS), .PACKET_FLITS(PACKET_FLITS), .OFFSET_BITS(OFFSET_BITS)
    ) u_packetiser (
        .clk_i,
        .rst_ni,
        .offer_i     (offer),
        .last_i      (last),
        .has_credit_i(has_credit[n*VCS+:VCS]),
        .ready_o     (ready[n]),
        .core_o      (core),
        .vc_o        (vc),
        .head_o      (head[n]),
        .tail_o      (tail[n]),
        .offset_o    (offsets[n]),
        .inject_i    (grant[n])
    );

    assign queues[n] = QUEUE_BITS'(32'(core) * VNETS + n);
    assign vcs[n] = VC_BITS'(n * VCS) + VC_BITS'(vc);
  end

  assign inject = ready != '0;

  cubenoc_round_robin_arbiter #(.N(VNETS)) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(ready),
      .grant_o  (grant),
      .advance_i(inject)
  );
  cubenoc_encoder #(.N(VNETS)) u_vnet (.onehot_i(grant), .index_o(vnet));

  cubenoc_credit_counter #(.VCS(V), .BUFFER_FLITS(BUFFER_FLITS)) u_credits (
      .spend_i     (inject),
      .spend_vc_i  (vcs[vnet]),
      .has_credit_o(has_credit),
      .credits_o   (unused_credits),
      .*
  );

  assign offer_taken_o = QUEUES'(inject) << queues[vnet];

  always_ff @(posedge clk_i) begin
    flit_valid_o <= rst_ni && inject;
    if (inject) begin
      flit_vc_o <= vcs[vnet];
      flit_payload_o <= offer_payload_i[queues[vnet]*PAYLOAD_BITS+:PAYLOAD_BITS];
      flit_header_o <= offer_header_i[queues[vnet]*HEADER_BITS+:HEADER_BITS];
      flit_header_o[cubenoc_pkg::HEAD] <= head[vnet];
      flit_header_o[cubenoc_pkg::TAIL] <= tail[vnet];
      flit_header_o[HEADER_BITS-1-:OFFSET_BITS] <= offsets[vnet];
    end
  end

endmodule
