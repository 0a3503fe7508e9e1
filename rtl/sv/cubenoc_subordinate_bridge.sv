// Joins an AXI4 subordinate, such as a memory, to the network. Its pins are those of a manager.
//
//   requests ---> word receiver --+--> siding ---------> AR
//                                 +--> stage ----------> AW
//                                 +--> beat unpacker --> W
//   responses <-- word sender <-- merger <--+-- packer <-- R
//                                           +------------- B
//
// cubenoc_manager_bridge describes the words. Each write is one packet, and the network interface hands
// over whole packets, so the data of two writes cannot interleave. AW waits beside the data and not in
// front of it, since a subordinate may wait for both. Reads wait aside too, so that a subordinate that is
// busy reading can still write. An ID has the manager's number above the manager's own ID, and so leads the
// response back. No output depends on an input of the same cycle.
//
// With LITE, AR and AW each pass a cubenoc_burst_splitter, and the pins RID, RLAST and BID are ignored.
//
// A packet of read data never waits for the subordinate. It ends wherever the next word is missing or
// is of another burst. No output depends on an input of the same cycle.
module cubenoc_subordinate_bridge #(
    parameter  int DATA_BITS     = 128,
    parameter  int ADDRESS_BITS  = 32,
    parameter  int ID_BITS       = 4,
    parameter  int USER_BITS     = 1,
    // Of each manager. So many reads can wait here.
    parameter  int OUTSTANDING   = 16,
    parameter  int ENDPOINTS     = 16,
    parameter  int HEADER_BITS   = 37,
    parameter  int PAYLOAD_BITS  = 128,
    parameter  int SOURCE_LSB    = 12,
    parameter  int SIDEBAND_BITS = 19,
    parameter  bit LITE          = 1'b0,
    // In simulation, holds both sides of the AXI pins to the protocol.
    parameter  bit CHECKED       = 1'b0,
    parameter  int PATIENCE      = 100000,
    localparam int TARGET_BITS   = cubenoc_pkg::index_bits(ENDPOINTS),
    localparam int WIDE_ID_BITS  = TARGET_BITS + ID_BITS
) (
    input  logic                            clk_i,
    input  logic                            rst_ni,
    // Straps, as in cubenoc_word_sender.
    input  logic [TARGET_BITS-1:0]          number_i,
    input  logic [ENDPOINTS*SOURCE_LSB-1:0] routes_i,

    // Requests arrive, and it offers responses.
    output logic                            offer_valid_o,
    output logic [HEADER_BITS-1:0]          offer_header_o,
    output logic [PAYLOAD_BITS-1:0]         offer_payload_o,
    input  logic                            offer_taken_i,
    input  logic                            arrival_valid_i,
    input  logic [HEADER_BITS-1:0]          arrival_header_i,
    input  logic [PAYLOAD_BITS-1:0]         arrival_payload_i,
    output logic                            stall_o,

    output logic [WIDE_ID_BITS-1:0]         m_axi_awid,
    output logic [ADDRESS_BITS-1:0]         m_axi_awaddr,
    output logic [7:0]                      m_axi_awlen,
    output logic [2:0]                      m_axi_awsize,
    output logic [1:0]                      m_axi_awburst,
    output logic                            m_axi_awlock,
    output logic [3:0]                      m_axi_awcache,
    output logic [2:0]                      m_axi_awprot,
    output logic [3:0]                      m_axi_awqos,
    output logic [3:0]                      m_axi_awregion,
    output logic [USER_BITS-1:0]            m_axi_awuser,
    output logic                            m_axi_awvalid,
    input  logic                            m_axi_awready,

    output logic [DATA_BITS-1:0]            m_axi_wdata,
    output logic [DATA_BITS/8-1:0]          m_axi_wstrb,
    output logic                            m_axi_wlast,
    output logic [USER_BITS-1:0]            m_axi_wuser,
    output logic                            m_axi_wvalid,
    input  logic                            m_axi_wready,

    input  logic [WIDE_ID_BITS-1:0]         m_axi_bid,
    input  logic [1:0]                      m_axi_bresp,
    input  logic [USER_BITS-1:0]            m_axi_buser,
    input  logic                            m_axi_bvalid,
    output logic                            m_axi_bready,

    output logic [WIDE_ID_BITS-1:0]         m_axi_arid,
    output logic [ADDRESS_BITS-1:0]         m_axi_araddr,
    output logic [7:0]                      m_axi_arlen,
    output logic [2:0]                      m_axi_arsize,
    output logic [1:0]                      m_axi_arburst,
    output logic                            m_axi_arlock,
    output logic [3:0]                      m_axi_arcache,
    output logic [2:0]                      m_axi_arprot,
    output logic [3:0]                      m_axi_arqos,
    output logic [3:0]                      m_axi_arregion,
    output logic [USER_BITS-1:0]            m_axi_aruser,
    output logic                            m_axi_arvalid,
    input  logic                            m_axi_arready,

    input  logic [WIDE_ID_BITS-1:0]         m_axi_rid,
    input  logic [DATA_BITS-1:0]            m_axi_rdata,
    input  logic [1:0]                      m_axi_rresp,
    input  logic                            m_axi_rlast,
    input  logic [USER_BITS-1:0]            m_axi_ruser,
    input  logic                            m_axi_rvalid,
    output logic                            m_axi_rready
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

  // Requests.
  logic [REQUEST_WORD_BITS-1:0] request;
  logic [TARGET_BITS-1:0] source;
  // The request at the receiver; the next read and the next write; and what AR and AW show.
  logic [TARGET_BITS+REQUEST_BITS-1:0] arrived, ar, aw, ar_pins, aw_pins;
  logic has_request, is_request, is_write, w_last, w_unpacked;
  logic ar_room, has_ar, ar_ready, aw_room, has_aw, aw_ready;

  cubenoc_word_receiver #(
      .WORD_BITS(REQUEST_WORD_BITS), .FLITS(FLITS), .ENDPOINTS(ENDPOINTS), .HEADER_BITS(HEADER_BITS),
      .PAYLOAD_BITS(PAYLOAD_BITS), .SOURCE_LSB(SOURCE_LSB), .SIDEBAND_BITS(SIDEBAND_BITS)
  ) u_receiver (
      .valid_o (has_request),
      .word_o  (request),
      .short_o (is_request),
      .source_o(source),
      .ready_i (!is_request ? w_unpacked : is_write ? aw_room : ar_room),
      .*
  );

  assign is_write = request[REQUEST_BITS];
  assign arrived = {request[REQUEST_BITS-1:ID_BITS], source, request[ID_BITS-1:0]};

  cubenoc_siding #(.DEPTH(OUTSTANDING), .DATA_BITS(TARGET_BITS + REQUEST_BITS)) u_read_requests (
      .valid_i(has_request && is_request && !is_write),
      .data_i (arrived),
      .ready_o(ar_room),
      .valid_o(has_ar),
      .data_o (ar),
      .ready_i(ar_ready),
      .*
  );

  cubenoc_stage #(.DATA_BITS(TARGET_BITS + REQUEST_BITS)) u_write_requests (
      .valid_i(has_request && is_request && is_write),
      .data_i (arrived),
      .ready_o(aw_room),
      .valid_o(has_aw),
      .data_o (aw),
      .ready_i(aw_ready),
      .*
  );

  assign {
      m_axi_aruser, m_axi_arregion, m_axi_arqos, m_axi_arprot, m_axi_arcache, m_axi_arlock,
      m_axi_arburst, m_axi_arsize, m_axi_arlen, m_axi_araddr, m_axi_arid
  } = ar_pins;
  assign {
      m_axi_awuser, m_axi_awregion, m_axi_awqos, m_axi_awprot, m_axi_awcache, m_axi_awlock,
      m_axi_awburst, m_axi_awsize, m_axi_awlen, m_axi_awaddr, m_axi_awid
  } = aw_pins;
  assign m_axi_wvalid = has_request && !is_request;

  cubenoc_beat_unpacker #(.BEATS(BEATS), .BEAT_BITS(W_BEAT_BITS)) u_unpacker (
      .beats_i(request[W_BITS-1:0]),
      .last_i (request[W_BITS]),
      .ready_o(w_unpacked),
      .beat_o ({m_axi_wuser, m_axi_wstrb, m_axi_wdata}),
      .last_o (w_last),
      .take_i (m_axi_wvalid && m_axi_wready),
      .*
  );

  // R and B as a subordinate with IDs and bursts gives them.
  logic [WIDE_ID_BITS-1:0] rid, bid;
  logic [1:0] bresp;
  logic rlast, b_last;

  if (LITE) begin : g_lite
    logic [1:0] unused_worst;
    logic unused_pins;

    cubenoc_burst_splitter #(.ID_BITS(WIDE_ID_BITS), .ADDRESS_BITS(ADDRESS_BITS), .USER_BITS(USER_BITS)) u_reads (
        .valid_i(has_ar), .request_i(ar), .ready_o(ar_ready),
        .valid_o(m_axi_arvalid), .request_o(ar_pins), .ready_i(m_axi_arready),
        .response_i(m_axi_rresp), .answered_i(m_axi_rvalid && m_axi_rready),
        .id_o(rid), .last_o(rlast), .worst_o(unused_worst), .*
    );
    cubenoc_burst_splitter #(.ID_BITS(WIDE_ID_BITS), .ADDRESS_BITS(ADDRESS_BITS), .USER_BITS(USER_BITS)) u_writes (
        .valid_i(has_aw), .request_i(aw), .ready_o(aw_ready),
        .valid_o(m_axi_awvalid), .request_o(aw_pins), .ready_i(m_axi_awready),
        .response_i(m_axi_bresp), .answered_i(m_axi_bvalid && m_axi_bready),
        .id_o(bid), .last_o(b_last), .worst_o(bresp), .*
    );

    assign m_axi_wlast = 1'b1;
    assign unused_pins = ^{w_last, m_axi_rid, m_axi_rlast, m_axi_bid};
  end else begin : g_full
    assign {m_axi_arvalid, ar_pins} = {has_ar, ar};
    assign {m_axi_awvalid, aw_pins} = {has_aw, aw};
    assign {ar_ready, aw_ready} = {m_axi_arready, m_axi_awready};
    assign m_axi_wlast = w_last;
    assign {rid, rlast, bid, bresp, b_last} = {m_axi_rid, m_axi_rlast, m_axi_bid, m_axi_bresp, 1'b1};
  end

  // Responses.
  logic [R_BITS-1:0] r_beats;
  logic [WIDE_ID_BITS-1:0] r_id;
  logic [RESPONSE_WORD_BITS-1:0] word;
  logic [TARGET_BITS-1:0] target;
  logic has_r, r_last, r_ready, has_word, is_short, ends, sent;

  cubenoc_beat_packer #(.BEATS(BEATS), .BEAT_BITS(R_BEAT_BITS), .KEY_BITS(WIDE_ID_BITS)) u_packer (
      .valid_i(m_axi_rvalid),
      .beat_i ({m_axi_ruser, m_axi_rresp, m_axi_rdata}),
      .last_i (rlast),
      .key_i  (rid),
      .ready_o(m_axi_rready),
      .valid_o(has_r),
      .beats_o(r_beats),
      .last_o (r_last),
      .key_o  (r_id),
      .ready_i(r_ready),
      .*
  );

  cubenoc_response_merger #(
      .TARGET_BITS(TARGET_BITS), .ID_BITS(ID_BITS), .R_BITS(R_BITS), .B_BITS(USER_BITS + 2)
  ) u_merger (
      .r_valid_i(has_r),
      .r_i      ({r_id, r_last, r_beats}),
      .r_ready_o(r_ready),
      .b_valid_i(m_axi_bvalid && b_last),
      .b_i      ({bid, m_axi_buser, bresp}),
      .b_ready_o(m_axi_bready),
      .valid_o  (has_word),
      .word_o   (word),
      .short_o  (is_short),
      .ends_o   (ends),
      .target_o (target),
      .ready_i  (sent),
      .*
  );

  cubenoc_word_sender #(
      .WORD_BITS(RESPONSE_WORD_BITS), .FLITS(FLITS), .ENDPOINTS(ENDPOINTS), .HEADER_BITS(HEADER_BITS),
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
        .DATA_BITS(DATA_BITS), .ADDRESS_BITS(ADDRESS_BITS), .ID_BITS(WIDE_ID_BITS), .USER_BITS(USER_BITS),
        .OUTSTANDING(LITE ? 256 : ENDPOINTS * OUTSTANDING), .PATIENCE(PATIENCE)
    ) u_checker (
        .clk_i, .rst_ni,
        .awid(m_axi_awid), .awaddr(m_axi_awaddr), .awlen(m_axi_awlen), .awsize(m_axi_awsize),
        .awburst(m_axi_awburst), .awlock(m_axi_awlock), .awcache(m_axi_awcache), .awprot(m_axi_awprot),
        .awqos(m_axi_awqos), .awregion(m_axi_awregion), .awuser(m_axi_awuser), .awvalid(m_axi_awvalid),
        .awready(m_axi_awready),
        .wdata(m_axi_wdata), .wstrb(m_axi_wstrb), .wlast(m_axi_wlast), .wuser(m_axi_wuser),
        .wvalid(m_axi_wvalid), .wready(m_axi_wready),
        .bid(LITE ? '0 : m_axi_bid), .bresp(m_axi_bresp), .buser(m_axi_buser), .bvalid(m_axi_bvalid),
        .bready(m_axi_bready),
        .arid(m_axi_arid), .araddr(m_axi_araddr), .arlen(m_axi_arlen), .arsize(m_axi_arsize),
        .arburst(m_axi_arburst), .arlock(m_axi_arlock), .arcache(m_axi_arcache), .arprot(m_axi_arprot),
        .arqos(m_axi_arqos), .arregion(m_axi_arregion), .aruser(m_axi_aruser), .arvalid(m_axi_arvalid),
        .arready(m_axi_arready),
        .rid(LITE ? '0 : m_axi_rid), .rdata(m_axi_rdata), .rresp(m_axi_rresp), .rlast(LITE || m_axi_rlast), .ruser(m_axi_ruser),
        .rvalid(m_axi_rvalid), .rready(m_axi_rready)
    );
  end

endmodule
