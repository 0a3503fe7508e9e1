// Joins an AXI4 manager, such as a processor, to the network. Its pins are those of a subordinate.
//
//   AR --> request gate --> read tracker ----+
//   AW --> request gate --> write gatherer --+--> stage --> word sender --> requests
//   W  ---------------------^
//   R  <-- read tracker <-- beat unpacker <--+--- word receiver <---------- responses
//   B  <-- queue <---------------------------+
//
// A request is a short word: the pins of AR or AW and, above them, a bit for a write. The words of a
// write's data follow in the same packet, each with WLAST above its beats. A word of read data has RID
// and RLAST above its beats, and a write response is a short word. Every response has its place here
// before its request leaves. No output depends on an input of the same cycle.
module cubenoc_manager_bridge #(
    parameter  int DATA_BITS     = 128,
    parameter  int ADDRESS_BITS  = 32,
    parameter  int ID_BITS       = 4,
    parameter  int USER_BITS     = 1,
    parameter  int OUTSTANDING   = 16,
    parameter  int BURST_BEATS   = 256,
    parameter  int READ_BEATS    = 512,
    parameter  int ENDPOINTS     = 16,
    parameter  int HEADER_BITS   = 37,
    parameter  int PAYLOAD_BITS  = 128,
    parameter  int SOURCE_LSB    = 12,
    parameter  int SIDEBAND_BITS = 19,
    // In simulation, holds both sides of the AXI pins to the protocol.
    parameter  bit CHECKED       = 1'b0,
    parameter  int PATIENCE      = 100000,
    // The address map, as in cubenoc_address_decoder.
    parameter  int REGIONS       = 1,
    parameter  logic [REGIONS*(ADDRESS_BITS-cubenoc_pkg::PAGE_LSB)-1:0] FIRST_PAGES = '0,
    parameter  logic [REGIONS*(ADDRESS_BITS-cubenoc_pkg::PAGE_LSB)-1:0] LAST_PAGES  = '0,
    parameter  logic [REGIONS*cubenoc_pkg::index_bits(ENDPOINTS)-1:0]   TARGETS     = '0,
    localparam int TARGET_BITS   = cubenoc_pkg::index_bits(ENDPOINTS)
) (
    input  logic                            clk_i,
    input  logic                            rst_ni,
    // Straps, as in cubenoc_word_sender.
    input  logic [TARGET_BITS-1:0]          number_i,
    input  logic [ENDPOINTS*SOURCE_LSB-1:0] routes_i,

    // It offers requests, and responses arrive.
    output logic                            offer_valid_o,
    output logic [HEADER_BITS-1:0]          offer_header_o,
    output logic [PAYLOAD_BITS-1:0]         offer_payload_o,
    input  logic                            offer_taken_i,
    input  logic                            arrival_valid_i,
    input  logic [HEADER_BITS-1:0]          arrival_header_i,
    input  logic [PAYLOAD_BITS-1:0]         arrival_payload_i,
    output logic                            stall_o,

    input  logic [ID_BITS-1:0]              s_axi_awid,
    input  logic [ADDRESS_BITS-1:0]         s_axi_awaddr,
    input  logic [7:0]                      s_axi_awlen,
    input  logic [2:0]                      s_axi_awsize,
    input  logic [1:0]                      s_axi_awburst,
    input  logic                            s_axi_awlock,
    input  logic [3:0]                      s_axi_awcache,
    input  logic [2:0]                      s_axi_awprot,
    input  logic [3:0]                      s_axi_awqos,
    input  logic [3:0]                      s_axi_awregion,
    input  logic [USER_BITS-1:0]            s_axi_awuser,
    input  logic                            s_axi_awvalid,
    output logic                            s_axi_awready,

    input  logic [DATA_BITS-1:0]            s_axi_wdata,
    input  logic [DATA_BITS/8-1:0]          s_axi_wstrb,
    input  logic                            s_axi_wlast,
    input  logic [USER_BITS-1:0]            s_axi_wuser,
    input  logic                            s_axi_wvalid,
    output logic                            s_axi_wready,

    output logic [ID_BITS-1:0]              s_axi_bid,
    output logic [1:0]                      s_axi_bresp,
    output logic [USER_BITS-1:0]            s_axi_buser,
    output logic                            s_axi_bvalid,
    input  logic                            s_axi_bready,

    input  logic [ID_BITS-1:0]              s_axi_arid,
    input  logic [ADDRESS_BITS-1:0]         s_axi_araddr,
    input  logic [7:0]                      s_axi_arlen,
    input  logic [2:0]                      s_axi_arsize,
    input  logic [1:0]                      s_axi_arburst,
    input  logic                            s_axi_arlock,
    input  logic [3:0]                      s_axi_arcache,
    input  logic [2:0]                      s_axi_arprot,
    input  logic [3:0]                      s_axi_arqos,
    input  logic [3:0]                      s_axi_arregion,
    input  logic [USER_BITS-1:0]            s_axi_aruser,
    input  logic                            s_axi_arvalid,
    output logic                            s_axi_arready,

    output logic [ID_BITS-1:0]              s_axi_rid,
    output logic [DATA_BITS-1:0]            s_axi_rdata,
    output logic [1:0]                      s_axi_rresp,
    output logic                            s_axi_rlast,
    output logic [USER_BITS-1:0]            s_axi_ruser,
    output logic                            s_axi_rvalid,
    input  logic                            s_axi_rready
);

  localparam int BEATS = cubenoc_pkg::word_beats(DATA_BITS, PAYLOAD_BITS);
  localparam int FLITS = cubenoc_pkg::word_flits(DATA_BITS, PAYLOAD_BITS);
  localparam int REQUEST_BITS = cubenoc_pkg::request_bits(ID_BITS, ADDRESS_BITS, USER_BITS);
  localparam int W_BEAT_BITS = USER_BITS + DATA_BITS / 8 + DATA_BITS;
  localparam int R_BEAT_BITS = USER_BITS + 2 + DATA_BITS;
  localparam int W_BITS = cubenoc_pkg::packed_bits(BEATS, W_BEAT_BITS);
  localparam int R_BITS = cubenoc_pkg::packed_bits(BEATS, R_BEAT_BITS);
  localparam int REQUEST_WORD_BITS = 1 + cubenoc_pkg::larger(REQUEST_BITS, W_BITS);
  localparam int RESPONSE_WORD_BITS = ID_BITS + 1 + R_BITS;
  localparam int B_BITS = ID_BITS + USER_BITS + 2;
  localparam int READ = 0, WRITE = 1;

  // By READ and WRITE: the channel's pins, and the request whose turn it is.
  logic [2*REQUEST_BITS-1:0] pins, requests;
  logic [2*TARGET_BITS-1:0] targets;
  logic [3:0] errors;
  logic [1:0] pins_valid, pins_ready, waits, taken, closes;
  logic [2*ID_BITS-1:0] closed_ids;

  assign pins = {
      s_axi_awuser, s_axi_awregion, s_axi_awqos, s_axi_awprot, s_axi_awcache, s_axi_awlock,
      s_axi_awburst, s_axi_awsize, s_axi_awlen, s_axi_awaddr, s_axi_awid,
      s_axi_aruser, s_axi_arregion, s_axi_arqos, s_axi_arprot, s_axi_arcache, s_axi_arlock,
      s_axi_arburst, s_axi_arsize, s_axi_arlen, s_axi_araddr, s_axi_arid
  };
  assign pins_valid = {s_axi_awvalid, s_axi_arvalid};
  assign {s_axi_awready, s_axi_arready} = pins_ready;
  assign closes = {s_axi_bvalid && s_axi_bready, s_axi_rvalid && s_axi_rready && s_axi_rlast};
  assign closed_ids = {s_axi_bid, s_axi_rid};

  for (genvar n = READ; n <= WRITE; n++) begin : g_gate
    cubenoc_request_gate #(
        .ID_BITS(ID_BITS), .ADDRESS_BITS(ADDRESS_BITS), .USER_BITS(USER_BITS),
        .OUTSTANDING(OUTSTANDING), .BURST_BEATS(BURST_BEATS), .TARGET_BITS(TARGET_BITS),
        .REGIONS(REGIONS), .FIRST_PAGES(FIRST_PAGES), .LAST_PAGES(LAST_PAGES), .TARGETS(TARGETS)
    ) u_gate (
        .clk_i,
        .rst_ni,
        .valid_i   (pins_valid[n]),
        .request_i (pins[n*REQUEST_BITS+:REQUEST_BITS]),
        .ready_o   (pins_ready[n]),
        .valid_o   (waits[n]),
        .request_o (requests[n*REQUEST_BITS+:REQUEST_BITS]),
        .target_o  (targets[n*TARGET_BITS+:TARGET_BITS]),
        .error_o   (errors[2*n+:2]),
        .take_i    (taken[n]),
        .close_i   (closes[n]),
        .close_id_i(closed_ids[n*ID_BITS+:ID_BITS])
    );
  end

  // Responses.
  logic [RESPONSE_WORD_BITS-1:0] response;
  logic [TARGET_BITS-1:0] unused_source;
  logic [R_BEAT_BITS-1:0] r_beat;
  logic has_response, is_b, r_last, r_unpacked, refuses_write, unused_b_room;

  cubenoc_word_receiver #(
      .WORD_BITS(RESPONSE_WORD_BITS), .FLITS(FLITS), .ENDPOINTS(ENDPOINTS), .HEADER_BITS(HEADER_BITS),
      .PAYLOAD_BITS(PAYLOAD_BITS), .SOURCE_LSB(SOURCE_LSB), .SIDEBAND_BITS(SIDEBAND_BITS)
  ) u_receiver (
      .valid_o (has_response),
      .word_o  (response),
      .short_o (is_b),
      .source_o(unused_source),
      .ready_i (is_b || r_unpacked),
      .*
  );

  cubenoc_beat_unpacker #(.BEATS(BEATS), .BEAT_BITS(R_BEAT_BITS)) u_unpacker (
      .beats_i(response[R_BITS-1:0]),
      .last_i (response[R_BITS]),
      .ready_o(r_unpacked),
      .beat_o (r_beat),
      .last_o (r_last),
      .take_i (has_response && !is_b),
      .*
  );

  // The gate keeps the open writes within OUTSTANDING.
  cubenoc_deep_queue #(.DEPTH(OUTSTANDING), .DATA_BITS(B_BITS)) u_write_responses (
      .valid_i((has_response && is_b) || refuses_write),
      .data_i (has_response && is_b ? response[B_BITS-1:0] :
               {requests[WRITE*REQUEST_BITS+:ID_BITS], USER_BITS'(0), errors[2*WRITE+:2]}),
      .ready_o(unused_b_room),
      .valid_o(s_axi_bvalid),
      .data_o ({s_axi_bid, s_axi_buser, s_axi_bresp}),
      .ready_i(s_axi_bready),
      .*
  );

  // Requests. Reads and writes take turns by packet.
  logic [1:0] wants, grant;
  logic [REQUEST_WORD_BITS-1:0] w_word, word;
  logic [TARGET_BITS-1:0] w_target, target;
  logic w_short, w_ends, within_write_q, has_room, has_word, is_short, ends, sent;

  cubenoc_read_tracker #(
      .ID_BITS(ID_BITS), .DATA_BITS(DATA_BITS), .USER_BITS(USER_BITS), .READ_BEATS(READ_BEATS)
  ) u_reads (
      .valid_i  (waits[READ]),
      .id_i     (requests[0+:ID_BITS]),
      .len_i    (requests[ID_BITS+ADDRESS_BITS+:8]),
      .error_i  (errors[2*READ+:2]),
      .take_o   (taken[READ]),
      .send_o   (wants[READ]),
      .sent_i   (grant[READ]),
      .arrives_i(has_response && !is_b),
      .beat_i   ({response[R_BITS+1+:ID_BITS], r_last, r_beat}),
      .valid_o  (s_axi_rvalid),
      .beat_o   ({s_axi_rid, s_axi_rlast, s_axi_ruser, s_axi_rresp, s_axi_rdata}),
      .ready_i  (s_axi_rready),
      .*
  );

  cubenoc_write_gatherer #(
      .REQUEST_BITS(REQUEST_BITS), .BEAT_BITS(W_BEAT_BITS), .BEATS(BEATS), .BURST_BEATS(BURST_BEATS),
      .TARGET_BITS(TARGET_BITS)
  ) u_writes (
      .valid_i     (waits[WRITE]),
      .request_i   (requests[WRITE*REQUEST_BITS+:REQUEST_BITS]),
      .target_i    (targets[WRITE*TARGET_BITS+:TARGET_BITS]),
      .error_i     (errors[2*WRITE+1]),
      .take_o      (taken[WRITE]),
      .refuse_o    (refuses_write),
      .refused_i   (refuses_write && !(has_response && is_b)),
      .beat_valid_i(s_axi_wvalid),
      .beat_i      ({s_axi_wuser, s_axi_wstrb, s_axi_wdata}),
      .beat_last_i (s_axi_wlast),
      .beat_ready_o(s_axi_wready),
      .valid_o     (wants[WRITE]),
      .word_o      (w_word),
      .short_o     (w_short),
      .ends_o      (w_ends),
      .target_o    (w_target),
      .ready_i     (grant[WRITE]),
      .*
  );

  cubenoc_round_robin_arbiter #(.N(2)) u_arbiter (
      .request_i(has_room ? {wants[WRITE], wants[READ] && !within_write_q} : '0),
      .grant_o  (grant),
      .advance_i(grant != '0),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) within_write_q <= 1'b0;
    else if (grant[WRITE]) within_write_q <= !w_ends;
  end

  cubenoc_stage #(.DATA_BITS(2 + TARGET_BITS + REQUEST_WORD_BITS)) u_stage (
      .valid_i(grant != '0),
      .data_i (grant[WRITE] ? {w_short, w_ends, w_target, w_word} :
               {2'b11, targets[0+:TARGET_BITS], REQUEST_WORD_BITS'(requests[0+:REQUEST_BITS])}),
      .ready_o(has_room),
      .valid_o(has_word),
      .data_o ({is_short, ends, target, word}),
      .ready_i(sent),
      .*
  );

  cubenoc_word_sender #(
      .WORD_BITS(REQUEST_WORD_BITS), .FLITS(FLITS), .ENDPOINTS(ENDPOINTS), .HEADER_BITS(HEADER_BITS),
      .PAYLOAD_BITS(PAYLOAD_BITS), .SOURCE_LSB(SOURCE_LSB), .SIDEBAND_BITS(SIDEBAND_BITS)
  ) u_sender (
      .valid_i (has_word),
      .word_i  (word),
      .short_i (is_short),
      .ends_i  (ends),
      .target_i(target),
      .ready_o (sent),
      .*
  );

  if (CHECKED) begin : g_checked
    cubenoc_axi_checker #(
        .DATA_BITS(DATA_BITS), .ADDRESS_BITS(ADDRESS_BITS), .ID_BITS(ID_BITS), .USER_BITS(USER_BITS),
        .OUTSTANDING(OUTSTANDING + 2), .PATIENCE(PATIENCE)
    ) u_checker (
        .clk_i, .rst_ni,
        .awid(s_axi_awid), .awaddr(s_axi_awaddr), .awlen(s_axi_awlen), .awsize(s_axi_awsize),
        .awburst(s_axi_awburst), .awlock(s_axi_awlock), .awcache(s_axi_awcache), .awprot(s_axi_awprot),
        .awqos(s_axi_awqos), .awregion(s_axi_awregion), .awuser(s_axi_awuser), .awvalid(s_axi_awvalid),
        .awready(s_axi_awready),
        .wdata(s_axi_wdata), .wstrb(s_axi_wstrb), .wlast(s_axi_wlast), .wuser(s_axi_wuser),
        .wvalid(s_axi_wvalid), .wready(s_axi_wready),
        .bid(s_axi_bid), .bresp(s_axi_bresp), .buser(s_axi_buser), .bvalid(s_axi_bvalid),
        .bready(s_axi_bready),
        .arid(s_axi_arid), .araddr(s_axi_araddr), .arlen(s_axi_arlen), .arsize(s_axi_arsize),
        .arburst(s_axi_arburst), .arlock(s_axi_arlock), .arcache(s_axi_arcache), .arprot(s_axi_arprot),
        .arqos(s_axi_arqos), .arregion(s_axi_arregion), .aruser(s_axi_aruser), .arvalid(s_axi_arvalid),
        .arready(s_axi_arready),
        .rid(s_axi_rid), .rdata(s_axi_rdata), .rresp(s_axi_rresp), .rlast(s_axi_rlast), .ruser(s_axi_ruser),
        .rvalid(s_axi_rvalid), .rready(s_axi_rready)
    );
  end

endmodule
