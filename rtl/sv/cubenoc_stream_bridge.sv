// Gives an endpoint one AXI4-Stream into the network, and one out of it.
//
//   s_axis --> stage --> beat packer --> packet queue --> word sender --> network
//   m_axis <-- beat unpacker <------------------------- word receiver <-- network
//
// A word has TID above its beats, and each beat has its own TLAST. A packet ends with TLAST, before a beat with another TDEST or
// TID, or after BURST_BEATS beats, and is sent once it is whole. On the way out, TID has the sender's
// number above the sender's own TID, so that a receiver can tell its senders apart. A beat whose TDEST
// is no endpoint is dropped, and `s_axis_decerr` is high in the next cycle.
module cubenoc_stream_bridge #(
    parameter  int DATA_BITS     = 128,
    parameter  int ID_BITS       = 4,
    parameter  int USER_BITS     = 1,
    parameter  int BURST_BEATS   = 256,
    parameter  int ENDPOINTS     = 16,
    parameter  int HEADER_BITS   = 37,
    parameter  int PAYLOAD_BITS  = 128,
    parameter  int SOURCE_LSB    = 12,
    parameter  int SIDEBAND_BITS = 23,
    // In simulation, holds both sides of the AXI pins to the protocol.
    parameter  bit CHECKED       = 1'b0,
    localparam int TARGET_BITS   = cubenoc_pkg::index_bits(ENDPOINTS),
    localparam int WIDE_ID_BITS  = TARGET_BITS + ID_BITS
) (
    input  logic                            clk_i,
    input  logic                            rst_ni,
    // Straps, as in cubenoc_word_sender.
    input  logic [TARGET_BITS-1:0]          number_i,
    input  logic [ENDPOINTS*SOURCE_LSB-1:0] routes_i,

    // Both are on one virtual network.
    output logic                            offer_valid_o,
    output logic [HEADER_BITS-1:0]          offer_header_o,
    output logic [PAYLOAD_BITS-1:0]         offer_payload_o,
    input  logic                            offer_taken_i,
    input  logic                            arrival_valid_i,
    input  logic [HEADER_BITS-1:0]          arrival_header_i,
    input  logic [PAYLOAD_BITS-1:0]         arrival_payload_i,
    output logic                            stall_o,

    input  logic [DATA_BITS-1:0]            s_axis_tdata,
    input  logic [DATA_BITS/8-1:0]          s_axis_tkeep,
    input  logic                            s_axis_tlast,
    input  logic [ID_BITS-1:0]              s_axis_tid,
    input  logic [TARGET_BITS-1:0]          s_axis_tdest,
    input  logic [USER_BITS-1:0]            s_axis_tuser,
    input  logic                            s_axis_tvalid,
    output logic                            s_axis_tready,
    output logic                            s_axis_decerr,

    output logic [DATA_BITS-1:0]            m_axis_tdata,
    output logic [DATA_BITS/8-1:0]          m_axis_tkeep,
    output logic                            m_axis_tlast,
    output logic [WIDE_ID_BITS-1:0]         m_axis_tid,
    output logic [TARGET_BITS-1:0]          m_axis_tdest,
    output logic [USER_BITS-1:0]            m_axis_tuser,
    output logic                            m_axis_tvalid,
    input  logic                            m_axis_tready
);

  localparam int BEATS = cubenoc_pkg::word_beats(DATA_BITS, PAYLOAD_BITS);
  localparam int FLITS = cubenoc_pkg::word_flits(DATA_BITS, PAYLOAD_BITS);
  localparam int BEAT_BITS = 1 + DATA_BITS / 8 + USER_BITS + DATA_BITS;
  localparam int PACKED_BITS = cubenoc_pkg::packed_bits(BEATS, BEAT_BITS);
  localparam int WORD_BITS = ID_BITS + PACKED_BITS;
  localparam int COUNT_BITS = cubenoc_pkg::index_bits(BURST_BEATS);

  // Into the network. The first four have TDEST and TID on top.
  logic [WIDE_ID_BITS+BEAT_BITS-1:0] pins, front, next;
  logic [WIDE_ID_BITS+PACKED_BITS-1:0] packed_word;
  logic [WORD_BITS-1:0] word;
  logic [TARGET_BITS-1:0] target;
  // The beats of the present packet that have gone on.
  logic [COUNT_BITS-1:0] passed_q;
  logic has_front, has_next, known, must_end, ends, decided, packer_ready;
  logic has_packed, packed_ends, queue_room, has_word, word_ends, sent, unused_next;

  assign pins = {s_axis_tdest, s_axis_tid, s_axis_tlast, s_axis_tkeep, s_axis_tuser, s_axis_tdata};

  cubenoc_stage #(.DEPTH(3), .SHOWN(2), .DATA_BITS(WIDE_ID_BITS + BEAT_BITS)) u_stage (
      .valid_i(s_axis_tvalid),
      .data_i (pins),
      .ready_o(s_axis_tready),
      .valid_o({has_next, has_front}),
      .data_o ({next, front}),
      .ready_i(has_front && (!known || (decided && packer_ready))),
      .*
  );

  // A beat goes on once it is known whether it ends its packet.
  assign known = 32'(front[BEAT_BITS+ID_BITS+:TARGET_BITS]) < ENDPOINTS;
  assign must_end = front[BEAT_BITS-1] || passed_q == COUNT_BITS'(BURST_BEATS - 1);
  assign decided = has_front && known && (must_end || has_next);
  assign ends = must_end || next[BEAT_BITS+:WIDE_ID_BITS] != front[BEAT_BITS+:WIDE_ID_BITS];
  assign unused_next = ^next[BEAT_BITS-1:0];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      passed_q <= '0;
      s_axis_decerr <= 1'b0;
    end else begin
      if (decided && packer_ready) passed_q <= ends ? '0 : passed_q + 1'b1;
      s_axis_decerr <= s_axis_tvalid && s_axis_tready && 32'(s_axis_tdest) >= ENDPOINTS;
    end
  end

  cubenoc_beat_packer #(.BEATS(BEATS), .BEAT_BITS(BEAT_BITS), .KEY_BITS(WIDE_ID_BITS)) u_packer (
      .valid_i(decided),
      .beat_i (front[BEAT_BITS-1:0]),
      .last_i (ends),
      .key_i  (front[BEAT_BITS+:WIDE_ID_BITS]),
      .ready_o(packer_ready),
      .valid_o(has_packed),
      .beats_o(packed_word[PACKED_BITS-1:0]),
      .last_o (packed_ends),
      .key_o  (packed_word[PACKED_BITS+:WIDE_ID_BITS]),
      .ready_i(queue_room),
      .*
  );

  cubenoc_packet_queue #(
      .DEPTH((BURST_BEATS + BEATS - 1) / BEATS), .DATA_BITS(TARGET_BITS + WORD_BITS)
  ) u_packets (
      .valid_i(has_packed),
      .data_i (packed_word),
      .ends_i (packed_ends),
      .ready_o(queue_room),
      .valid_o(has_word),
      .data_o ({target, word}),
      .ends_o (word_ends),
      .ready_i(sent),
      .*
  );

  cubenoc_word_sender #(
      .WORD_BITS(WORD_BITS), .FLITS(FLITS), .ENDPOINTS(ENDPOINTS), .HEADER_BITS(HEADER_BITS),
      .PAYLOAD_BITS(PAYLOAD_BITS), .SOURCE_LSB(SOURCE_LSB), .SIDEBAND_BITS(SIDEBAND_BITS)
  ) u_sender (
      .valid_i (has_word),
      .word_i  (word),
      .short_i (1'b0),
      .ends_i  (word_ends),
      .target_i(target),
      .ready_o (sent),
      .*
  );

  // Out of the network.
  logic [WORD_BITS-1:0] arrived;
  logic [TARGET_BITS-1:0] source;
  logic unpacked, unused_short, unused_last;

  cubenoc_word_receiver #(
      .WORD_BITS(WORD_BITS), .FLITS(FLITS), .ENDPOINTS(ENDPOINTS), .HEADER_BITS(HEADER_BITS),
      .PAYLOAD_BITS(PAYLOAD_BITS), .SOURCE_LSB(SOURCE_LSB), .SIDEBAND_BITS(SIDEBAND_BITS)
  ) u_receiver (
      .valid_o (m_axis_tvalid),
      .word_o  (arrived),
      .short_o (unused_short),
      .source_o(source),
      .ready_i (unpacked),
      .*
  );

  cubenoc_beat_unpacker #(.BEATS(BEATS), .BEAT_BITS(BEAT_BITS)) u_unpacker (
      .beats_i(arrived[PACKED_BITS-1:0]),
      .last_i (1'b0),
      .ready_o(unpacked),
      .beat_o ({m_axis_tlast, m_axis_tkeep, m_axis_tuser, m_axis_tdata}),
      .last_o (unused_last),
      .take_i (m_axis_tvalid && m_axis_tready),
      .*
  );

  assign m_axis_tid = {source, arrived[PACKED_BITS+:ID_BITS]};
  assign m_axis_tdest = number_i;

  if (CHECKED) begin : g_checked
    cubenoc_channel_checker #(.DATA_BITS(WIDE_ID_BITS + BEAT_BITS), .FREE_BITS(USER_BITS + DATA_BITS)) u_s_axis (
        .valid_i(s_axis_tvalid),
        .ready_i(s_axis_tready),
        .data_i (pins),
        .owed_i (1'b0),
        .*
    );
    cubenoc_channel_checker #(.DATA_BITS(WIDE_ID_BITS + BEAT_BITS), .FREE_BITS(USER_BITS + DATA_BITS)) u_m_axis (
        .valid_i(m_axis_tvalid),
        .ready_i(m_axis_tready),
        .data_i ({m_axis_tid, m_axis_tlast, m_axis_tkeep, m_axis_tuser, m_axis_tdata}),
        .owed_i (1'b0),
        .*
    );
  end

endmodule
