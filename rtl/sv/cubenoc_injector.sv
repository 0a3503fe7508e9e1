// The sending half of a network interface.
//
// Each virtual network has a cubenoc_packetiser, which says whether it has a flit with a credit. In
// each cycle an arbiter picks one of those, by priority and then in turn. The virtual networks
// therefore interleave flit by flit, and one that is blocked does not hold up another.
//
// On an ordered virtual network the hash of an offer's header gives its VC. The packetiser sees only
// the offers whose VC has a credit, and picks just the core.
//
// A tree slot is one more virtual network, with one VC and packets of one flit. At a shared port the
// flits of a reduction wait until all members offer one. The packetiser then picks the lowest member,
// and all their offers are taken and added.
//
// With TAIL_CREDIT a VC that has sent a tail takes no head until all its credits are back.
//
// The chosen offer is taken in the same cycle, and is on the router's pins in the next. On the way
// its header gets the packetiser's head bit, tail bit and offset. With OFFERED_OFFSETS the offer's
// own offset stays, so that a core can take turns among its messages by packet. A header with a
// sideband needs that too, since its offset is not at the top.
module cubenoc_injector #(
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
    localparam int          QUEUES          = CORES * (VNETS + TREES),
    localparam int          VC_BITS         = cubenoc_pkg::index_bits(VCS * VNETS + TREES)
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

  localparam int V = VCS * VNETS + TREES;
  // The virtual networks, with those of the slots.
  localparam int N = VNETS + TREES;
  localparam int QUEUE_BITS = cubenoc_pkg::index_bits(QUEUES);
  localparam int COUNT_BITS = $clog2(BUFFER_FLITS + 1);

  typedef logic [VC_BITS-1:0] vc_t;
  typedef logic [V-1:0] vc_mask_t;
  typedef logic [QUEUE_BITS-1:0] queue_t;
  typedef logic [OFFSET_BITS-1:0] offset_t;

  // The VCs that have a credit, and those of them that may spend it.
  vc_mask_t credited, has_credit;
  logic [V*COUNT_BITS-1:0] credits;
  // By virtual network: its next flit.
  logic [N-1:0] ready, grant, head, tail;
  queue_t queues[N];
  vc_t vcs[N];
  offset_t offsets[N];
  logic [cubenoc_pkg::index_bits(N)-1:0] vnet;
  // The cores whose offers would be joined.
  logic [CORES-1:0] joined[N];
  logic [PAYLOAD_BITS-1:0] payload;
  logic open, inject;

  for (genvar n = 0; n < N; n++) begin : g_vnet
    localparam bit IS_SLOT = n >= VNETS;
    localparam bit IS_ORDERED = !IS_SLOT && ORDERED[n%4];
    localparam int FREE_VCS = IS_SLOT || IS_ORDERED ? 1 : VCS;
    localparam int FIRST_VC = IS_SLOT ? VNETS * VCS + n - VNETS : n * VCS;
    logic [CORES-1:0] offer, last, open_cores;
    // The VCs among which the packetiser picks, and the one that it has picked.
    logic [FREE_VCS-1:0] open_vcs;
    logic [cubenoc_pkg::index_bits(FREE_VCS)-1:0] picked_vc;
    logic [cubenoc_pkg::index_bits(CORES)-1:0] core;
    logic [cubenoc_pkg::index_bits(VCS)-1:0] vc;

    for (genvar c = 0; c < CORES; c++) begin : g_core
      assign offer[c] = offer_valid_i[c*N+n];
      assign last[c]  = offer_header_i[(c*N+n)*HEADER_BITS+cubenoc_pkg::LAST];
    end

    if (IS_SLOT) begin : g_slot
      localparam logic [CORES-1:0] MEMBERS = TREE_CORES[(n-VNETS)*CORES+:CORES];
      logic [CORES-1:0] waiting;
      logic unused_pick;

      for (genvar c = 0; c < CORES; c++) begin : g_core
        assign waiting[c] = offer[c] && MEMBERS[c] &&
            offer_header_i[(c*N+n)*HEADER_BITS+OPERATION_LSB+:2] != cubenoc_pkg::OPERATION_MULTICAST;
      end

      assign joined[n] = waiting == MEMBERS ? MEMBERS : '0;
      assign open_cores = joined[n] != '0 ? MEMBERS & -MEMBERS : offer & ~waiting;
      assign open_vcs = has_credit[FIRST_VC];
      assign vc = '0;
      assign unused_pick = picked_vc;
    end else if (IS_ORDERED) begin : g_ordered
      logic [CORES*VCS-1:0] pair_vcs;
      logic unused_pick;

      for (genvar c = 0; c < CORES; c++) begin : g_core
        logic [3:0] vc_choice, unused_port_choice;

        cubenoc_pair_hash #(
            .HEADER_BITS(HEADER_BITS), .CORE_BITS(CORE_BITS), .DESTINATION_LSB(DESTINATION_LSB),
            .ADDRESS_BITS(ADDRESS_BITS), .SOURCE_LSB(SOURCE_LSB), .SOURCE_BITS(SOURCE_BITS)
        ) u_hash (
            .header_i     (offer_header_i[(c*N+n)*HEADER_BITS+:HEADER_BITS]),
            .port_choice_o(unused_port_choice),
            .vc_choice_o  (vc_choice)
        );
        cubenoc_hashed_pick #(.N(VCS)) u_pick (
            .candidates_i({VCS{1'b1}}),
            .choice_i    (vc_choice),
            .pick_o      (pair_vcs[c*VCS+:VCS])
        );

        assign open_cores[c] = offer[c] && (pair_vcs[c*VCS+:VCS] & has_credit[n*VCS+:VCS]) != '0;
      end

      cubenoc_encoder #(.N(VCS)) u_vc (.onehot_i(pair_vcs[core*VCS+:VCS]), .index_o(vc));

      assign open_vcs = '1;
      assign joined[n] = '0;
      assign unused_pick = ^picked_vc;
    end else begin : g_any_order
      assign open_cores = offer;
      assign open_vcs = has_credit[n*VCS+:VCS];
      assign vc = picked_vc;
      assign joined[n] = '0;
    end

    cubenoc_packetiser #(
        .CORES(CORES), .VCS(FREE_VCS), .PACKET_FLITS(IS_SLOT ? 1 : PACKET_FLITS),
        .OFFSET_BITS(OFFSET_BITS)
    ) u_packetiser (
        .clk_i,
        .rst_ni,
        .offer_i     (open_cores),
        .last_i      (last),
        .has_credit_i(open_vcs),
        .ready_o     (ready[n]),
        .core_o      (core),
        .vc_o        (picked_vc),
        .head_o      (head[n]),
        .tail_o      (tail[n]),
        .offset_o    (offsets[n]),
        .inject_i    (grant[n])
    );

    assign queues[n] = QUEUE_BITS'(32'(core) * N + n);
    assign vcs[n] = VC_BITS'(FIRST_VC) + VC_BITS'(vc);
  end

  cubenoc_pacer #(.RATE_FLITS(RATE_FLITS), .RATE_CYCLES(RATE_CYCLES)) u_pacer (
      .clk_i,
      .rst_ni,
      .waiting_i(ready != '0),
      .open_o   (open)
  );

  assign inject = open && ready != '0;

  cubenoc_priority_arbiter #(
      .VNETS(VNETS), .LEVELS(LEVELS), .PRIORITIES(PRIORITIES), .TREES(TREES)
  ) u_arbiter (
      .clk_i,
      .rst_ni,
      .request_i(open ? ready : '0),
      .grant_o  (grant)
  );
  cubenoc_encoder #(.N(N)) u_vnet (.onehot_i(grant), .index_o(vnet));

  cubenoc_credit_counter #(.VCS(V), .BUFFER_FLITS(BUFFER_FLITS)) u_credits (
      .spend_i     (inject),
      .spend_vc_i  (vcs[vnet]),
      .has_credit_o(credited),
      .credits_o   (credits),
      .*
  );

  for (genvar v = 0; v < V; v++) begin : g_vc
    if (TAIL_CREDIT && v < VCS * VNETS) begin : g_drain
      logic draining, draining_q;

      assign draining = draining_q && credits[v*COUNT_BITS+:COUNT_BITS] != COUNT_BITS'(BUFFER_FLITS);
      assign has_credit[v] = credited[v] && !draining;

      always_ff @(posedge clk_i) begin
        if (!rst_ni) draining_q <= 1'b0;
        else draining_q <= draining || (inject && tail[vnet] && vcs[vnet] == VC_BITS'(v));
      end
    end else begin : g_follow
      logic unused_count;

      assign has_credit[v] = credited[v];
      assign unused_count  = ^credits[v*COUNT_BITS+:COUNT_BITS];
    end
  end

  if (TREES > 0 && CORES > 1) begin : g_join
    logic [CORES-1:0] operands;
    logic [CORES*PAYLOAD_BITS-1:0] payloads;

    for (genvar c = 0; c < CORES; c++) begin : g_core
      assign operands[c] = joined[vnet][c] || 32'(queues[vnet]) == c * N + 32'(vnet);
      assign payloads[c*PAYLOAD_BITS+:PAYLOAD_BITS] =
          offer_payload_i[(c*N+32'(vnet))*PAYLOAD_BITS+:PAYLOAD_BITS];
      assign offer_taken_o[c*N+:N] = operands[c] ? grant : '0;
    end

    cubenoc_tree_adder #(.N(CORES), .PAYLOAD_BITS(PAYLOAD_BITS)) u_adder (
        .operation_i(offer_header_i[queues[vnet]*HEADER_BITS+OPERATION_LSB+:2]),
        .present_i  (operands),
        .payloads_i (payloads),
        .result_o   (payload)
    );
  end else begin : g_one_offer
    logic unused_joined;

    assign offer_taken_o = QUEUES'(inject) << queues[vnet];
    assign payload = offer_payload_i[queues[vnet]*PAYLOAD_BITS+:PAYLOAD_BITS];
    assign unused_joined = ^joined[vnet];
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) flit_valid_o <= 1'b0;
    else flit_valid_o <= inject;
  end

  always_ff @(posedge clk_i) begin
    if (inject) begin
      flit_vc_o <= vcs[vnet];
      flit_payload_o <= payload;
      flit_header_o <= offer_header_i[queues[vnet]*HEADER_BITS+:HEADER_BITS];
      flit_header_o[cubenoc_pkg::HEAD] <= head[vnet];
      flit_header_o[cubenoc_pkg::TAIL] <= tail[vnet];
      if (!OFFERED_OFFSETS) flit_header_o[HEADER_BITS-1-:OFFSET_BITS] <= offsets[vnet];
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && inject && !OFFERED_OFFSETS) begin : message_fits_the_offset
      assert (offer_header_i[queues[vnet]*HEADER_BITS+cubenoc_pkg::LAST] || offsets[vnet] != '1);
    end
  end
`endif

endmodule
