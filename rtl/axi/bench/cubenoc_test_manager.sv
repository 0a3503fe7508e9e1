// Makes random AXI4 reads and writes, and holds every response to a reference memory of its own.
//
// It alone uses its pages, and never has a write open together with another access to the same bytes. So
// each read has one right answer. A manager with an odd number raises READY only once it has seen VALID.
module cubenoc_test_manager #(
    parameter  int DATA_BITS    = 128,
    parameter  int ADDRESS_BITS = 32,
    parameter  int ID_BITS      = 4,
    parameter  int USER_BITS    = 1,
    parameter  int BURST_BEATS  = 256,
    parameter  int SLOTS        = 32,
    parameter  int PAGES        = 5,
    localparam int LANES        = DATA_BITS / 8,
    localparam int SIZES        = $clog2(LANES) + 1
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  int                      number_i,
    input  int                      seed_i,
    input  int                      transactions_i,
    // Of each page in use, downwards: its address in 64 bits, and in 32 bits the key to its first
    // contents. That key is 0 for a page that is not in the address map, and has its top bit set
    // for a page of an AXI4-Lite subordinate.
    input  int                      pages_i,
    input  logic [PAGES*96-1:0]     page_list_i,
    // RREADY stays low.
    input  logic                    hold_r_i,
    output int                      completed_o,
    // A bit for each direction, burst type, size and first byte lane that has crossed the network.
    output logic [6*SIZES*LANES-1:0] covered_o,

    output logic [ID_BITS-1:0]      awid,
    output logic [ADDRESS_BITS-1:0] awaddr,
    output logic [7:0]              awlen,
    output logic [2:0]              awsize,
    output logic [1:0]              awburst,
    output logic                    awlock,
    output logic [3:0]              awcache,
    output logic [2:0]              awprot,
    output logic [3:0]              awqos,
    output logic [3:0]              awregion,
    output logic [USER_BITS-1:0]    awuser,
    output logic                    awvalid,
    input  logic                    awready,

    output logic [DATA_BITS-1:0]    wdata,
    output logic [DATA_BITS/8-1:0]  wstrb,
    output logic                    wlast,
    output logic [USER_BITS-1:0]    wuser,
    output logic                    wvalid,
    input  logic                    wready,

    input  logic [ID_BITS-1:0]      bid,
    input  logic [1:0]              bresp,
    input  logic [USER_BITS-1:0]    buser,
    input  logic                    bvalid,
    output logic                    bready,

    output logic [ID_BITS-1:0]      arid,
    output logic [ADDRESS_BITS-1:0] araddr,
    output logic [7:0]              arlen,
    output logic [2:0]              arsize,
    output logic [1:0]              arburst,
    output logic                    arlock,
    output logic [3:0]              arcache,
    output logic [2:0]              arprot,
    output logic [3:0]              arqos,
    output logic [3:0]              arregion,
    output logic [USER_BITS-1:0]    aruser,
    output logic                    arvalid,
    input  logic                    arready,

    input  logic [ID_BITS-1:0]      rid,
    input  logic [DATA_BITS-1:0]    rdata,
    input  logic [1:0]              rresp,
    input  logic                    rlast,
    input  logic [USER_BITS-1:0]    ruser,
    input  logic                    rvalid,
    output logic                    rready
);

  localparam int PAGE_WORDS = 4096 / LANES;

  // The test is a program, not hardware, and its slots' numbers are integers.
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off UNUSEDSIGNAL */
  // A simulator would unroll a loop up to a constant, and then take long to compile.
  int slots, lane_count;
  int cycle, begun, completed;
  logic [6*SIZES*LANES-1:0] covered;
  logic [DATA_BITS-1:0] reference[PAGES*PAGE_WORDS];
  // By slot: an open transaction. It touches the bytes from `low` up to `high` of its page.
  logic open[SLOTS], write[SLOTS], lock[SLOTS], lite[SLOTS];
  // `refusal` is what the bridge answers itself, or else RESP_OKAY.
  logic [1:0] burst[SLOTS], refusal[SLOTS];
  logic [31:0] key[SLOTS];
  logic [ID_BITS-1:0] id[SLOTS];
  int age[SLOTS], page[SLOTS], offset[SLOTS], len[SLOTS], size[SLOTS], low[SLOTS], high[SLOTS], beat[SLOTS];
  // The slots whose AR and AW are due, or -1; and a ring of those whose W is.
  int ar_slot, aw_slot, w_slots[SLOTS], w_first, w_count;

  `include "cubenoc_test_draws.svh"

  function automatic logic checks_user(input int s);
    checks_user = refusal[s] == cubenoc_pkg::RESP_OKAY && !lite[s];
  endfunction

  function automatic int beat_offset(input int s);
    beat_offset = cubenoc_pkg::beat_offset(offset[s], len[s], size[s], burst[s], beat[s]);
  endfunction

  // The response to the slot's next R beat, or to its write.
  function automatic logic [1:0] expected(input int s);
    logic [3:0] qos;
    logic odd_word;
    qos = 4'(key[s] >> 4);
    if (write[s]) odd_word = low[s] / LANES % 2 == 1 || low[s] / LANES != (high[s] - 1) / LANES;
    else odd_word = beat_offset(s) / LANES % 2 == 1;
    if (refusal[s] != cubenoc_pkg::RESP_OKAY) expected = refusal[s];
    else if (lite[s]) expected = cubenoc_test_pkg::lite_response(qos, odd_word);
    else expected = cubenoc_test_pkg::response(qos, lock[s], write[s] ? 1 : beat[s]);
  endfunction

  function automatic logic [LANES-1:0] beat_lanes(input int s);
    int first;
    first = beat_offset(s) % LANES;
    beat_lanes = {LANES{1'b1}} << 8'(first) & ~({LANES{1'b1}} << 8'((first | (1 << size[s]) - 1) + 1));
  endfunction

  // A response belongs to the oldest open transaction with its ID.
  function automatic int answered(input logic is_write, input logic [ID_BITS-1:0] with_id);
    int found;
    found = -1;
    for (int s = 0; s < slots; s++) begin
      if (open[s] && write[s] == is_write && id[s] == with_id && (found < 0 || age[s] < age[found])) found = s;
    end
    answered = found;
  endfunction

  function automatic logic [cubenoc_pkg::request_bits(ID_BITS, ADDRESS_BITS, USER_BITS)-1:0] request(input int s);
    request = {
      id[s], ADDRESS_BITS'(page_list_i[page[s]*96+32+:64] + 64'(offset[s])), 8'(len[s]), 3'(size[s]), burst[s],
      lock[s], cubenoc_test_pkg::attributes(15'(key[s])), user_of(key[s])
    };
  endfunction

  task automatic draw_burst(input int s);
    int bytes;
    page[s] = draw(pages_i);
    id[s] = ID_BITS'(draw(2) == 0 ? draw(2) : draw(1 << 30));
    burst[s] = 2'(draw(3));
    size[s] = draw(2) == 0 ? SIZES - 1 : draw(SIZES);
    offset[s] = draw(4096);
    len[s] = burst[s] == cubenoc_pkg::BURST_WRAP ? (2 << draw(4)) - 1 : draw(1 << draw(5));
    if (burst[s] == cubenoc_pkg::BURST_WRAP || draw(4) == 0) offset[s] = offset[s] >> size[s] << size[s];
    if (burst[s] == cubenoc_pkg::BURST_INCR && draw(16) == 0) begin
      len[s] = draw(4) == 0 ? 255 : draw(256);
      if (draw(2) == 0) offset[s] = offset[s] % (1 << size[s]);
    end
    low[s] = offset[s] >> size[s] << size[s];
    if (burst[s] == cubenoc_pkg::BURST_INCR && len[s] >= (4096 - low[s]) >> size[s])
      len[s] = ((4096 - low[s]) >> size[s]) - 1;
    bytes = (len[s] + 1) << size[s];
    if (burst[s] == cubenoc_pkg::BURST_WRAP) low[s] = offset[s] / bytes * bytes;
    high[s] = low[s] + (burst[s] == cubenoc_pkg::BURST_FIXED ? 1 << size[s] : bytes);
    lock[s] = len[s] < 16 && bytes <= 128 && (bytes & bytes - 1) == 0 && offset[s] % bytes == 0 && draw(2) == 0;
    key[s] = cubenoc_test_pkg::mark(number_i, offset[s] * 256 + len[s], 32'(id[s]));
    lite[s] = page_list_i[page[s]*96+31];
    if (page_list_i[page[s]*96+:32] == 0) refusal[s] = cubenoc_pkg::RESP_DECERR;
    else refusal[s] = len[s] >= BURST_BEATS ? cubenoc_pkg::RESP_SLVERR : cubenoc_pkg::RESP_OKAY;
  endtask

  // Tries to open a transaction. It gives up if the bytes are in use.
  task automatic begin_one;
    int s;
    logic clear;
    s = draw(SLOTS);
    if (!open[s]) begin
      write[s] = draw(2) == 0;
      clear = (write[s] ? aw_slot : ar_slot) < 0;
      if (clear) draw_burst(s);
      for (int other = 0; clear && other < slots; other++) begin
        if (open[other] && (write[other] || write[s]) && page[other] == page[s])
          clear = low[other] >= high[s] || low[s] >= high[other];
      end
      if (clear) begin
        open[s] = 1'b1;
        age[s] = begun;
        beat[s] = 0;
        begun = begun + 1;
        if (write[s]) begin
          aw_slot = s;
          w_slots[(w_first+w_count)%SLOTS] = s;
          w_count = w_count + 1;
        end else begin
          ar_slot = s;
        end
      end
    end
  endtask

  task automatic complete(input int s);
    open[s] = 1'b0;
    completed = completed + 1;
    if (refusal[s] == cubenoc_pkg::RESP_OKAY)
      covered[((32'(write[s])*3+32'(burst[s]))*SIZES+size[s])*LANES+offset[s]%LANES] = 1'b1;
  endtask

  task automatic take_r;
    int s;
    logic [DATA_BITS-1:0] word;
    logic [LANES-1:0] lanes;
    s = answered(1'b0, rid);
    if (s < 0 || rresp !== expected(s))
      $fatal(1, "FAIL: cycle %0d: manager %0d: RRESP is not that of the oldest read with ID %0d", cycle, number_i, rid);
    if (refusal[s] == cubenoc_pkg::RESP_OKAY) begin
      word  = reference[page[s]*PAGE_WORDS+beat_offset(s)/LANES];
      lanes = beat_lanes(s);
      for (int b = 0; b < lane_count; b++) if (!lanes[b]) word[8*b+:8] = rdata[8*b+:8];
      if (rdata !== word ||
          (checks_user(s) && ruser !== user_of(key[s] + beat[s])))
        $fatal(1, "FAIL: cycle %0d: manager %0d: R is not the data of the oldest read with ID %0d", cycle, number_i, rid);
    end
    beat[s] = beat[s] + 1;
    if (rlast) complete(s);
  endtask

  task automatic take_b;
    int s;
    s = answered(1'b1, bid);
    if (s < 0 || bresp !== expected(s) ||
        (checks_user(s) && buser !== user_of(~key[s])))
      $fatal(1, "FAIL: cycle %0d: manager %0d: B is not that of the oldest write with ID %0d", cycle, number_i, bid);
    complete(s);
  endtask

  task automatic drive_w;
    int s;
    logic [DATA_BITS-1:0] data, word;
    logic [LANES-1:0] strobes;
    s = w_slots[w_first];
    data = data_of(draw(1 << 30));
    strobes = beat_lanes(s) & (draw(2) == 0 ? '1 : LANES'(data_of(draw(1 << 30))));
    word = reference[page[s]*PAGE_WORDS+beat_offset(s)/LANES];
    for (int b = 0; b < lane_count; b++) if (strobes[b]) word[8*b+:8] = data[8*b+:8];
    if (lite[s] ? refusal[s] == cubenoc_pkg::RESP_OKAY : expected(s) < cubenoc_pkg::RESP_SLVERR)
      reference[page[s]*PAGE_WORDS+beat_offset(s)/LANES] = word;
    {wvalid, wdata, wstrb, wlast} <= {1'b1, data, strobes, beat[s] == len[s]};
    wuser <= user_of(32'(data[7:0]));
    beat[s] = beat[s] + 1;
    if (beat[s] > len[s]) begin
      w_first = (w_first + 1) % SLOTS;
      w_count = w_count - 1;
    end
  endtask

  task automatic start;
    slots = SLOTS;
    lane_count = LANES;
    random = cubenoc_test_pkg::mark(seed_i, number_i, 1);
    {cycle, begun, completed, w_first, w_count} = '0;
    covered = '0;
    ar_slot = -1;
    aw_slot = -1;
    for (int s = 0; s < slots; s++) open[s] = 1'b0;
    for (int w = 0; w < pages_i * PAGE_WORDS; w++) begin
      reference[w] = data_of(cubenoc_test_pkg::mark(page_list_i[w/PAGE_WORDS*96+:32], w % PAGE_WORDS, 0));
    end
  endtask

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      start;
      {arvalid, awvalid, wvalid, rready, bready} <= '0;
    end else begin
      stall_quarters = cubenoc_test_pkg::stall_quarters(number_i, cycle);
      if (rvalid && rready) take_r;
      if (bvalid && bready) take_b;
      if (begun < transactions_i) begin_one;
      if (arready) arvalid <= 1'b0;
      if (awready) awvalid <= 1'b0;
      if (wready) wvalid <= 1'b0;
      if (ar_slot >= 0 && (!arvalid || arready)) begin
        if (goes()) begin
          {arvalid, arid, araddr, arlen, arsize, arburst, arlock, arcache, arprot, arqos, arregion, aruser} <=
              {1'b1, request(ar_slot)};
          ar_slot = -1;
        end
      end
      if (aw_slot >= 0 && (!awvalid || awready)) begin
        if (goes()) begin
          {awvalid, awid, awaddr, awlen, awsize, awburst, awlock, awcache, awprot, awqos, awregion, awuser} <=
              {1'b1, request(aw_slot)};
          aw_slot = -1;
        end
      end
      if (w_count > 0 && (!wvalid || wready)) begin
        if (goes()) drive_w;
      end
      rready <= goes() && !hold_r_i && (rvalid || number_i % 2 == 0);
      bready <= goes() && (bvalid || number_i % 2 == 0);
      cycle = cycle + 1;
    end
    completed_o <= completed;
    covered_o   <= covered;
  end
  /* verilator lint_on UNUSEDSIGNAL */
  /* verilator lint_on BLKSEQ */

endmodule
