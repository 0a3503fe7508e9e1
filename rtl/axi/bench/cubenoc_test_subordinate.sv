// A memory of a few pages that stalls at random, and checks each request's address and sideband fields.
//
// It is of one of four kinds. Kind 0 takes AW and the first W only when it sees both, and takes AR only
// once it has seen it. Kind 1 answers IDs out of order, and interleaves their read data. Kind 2 takes W
// without waiting for AW. Kind 3 does the same, and knows only the single beats of AXI4-Lite.
module cubenoc_test_subordinate #(
    parameter int DATA_BITS    = 128,
    parameter int ADDRESS_BITS = 32,
    parameter int ID_BITS      = 4,
    parameter int WIDE_ID_BITS = 8,
    parameter int USER_BITS    = 1,
    parameter int PAGES        = 4
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  int                      number_i,
    input  int                      kind_i,
    input  int                      seed_i,
    // As in cubenoc_test_manager, but with addresses relative to their regions.
    input  int                      pages_i,
    input  logic [PAGES*96-1:0]     page_list_i,
    // The responses that have passed an older request.
    output int                      reordered_o,

    input  logic [WIDE_ID_BITS-1:0] awid,
    input  logic [ADDRESS_BITS-1:0] awaddr,
    input  logic [7:0]              awlen,
    input  logic [2:0]              awsize,
    input  logic [1:0]              awburst,
    input  logic                    awlock,
    input  logic [3:0]              awcache,
    input  logic [2:0]              awprot,
    input  logic [3:0]              awqos,
    input  logic [3:0]              awregion,
    input  logic [USER_BITS-1:0]    awuser,
    input  logic                    awvalid,
    output logic                    awready,

    input  logic [DATA_BITS-1:0]    wdata,
    input  logic [DATA_BITS/8-1:0]  wstrb,
    input  logic                    wlast,
    input  logic [USER_BITS-1:0]    wuser,
    input  logic                    wvalid,
    output logic                    wready,

    output logic [WIDE_ID_BITS-1:0] bid,
    output logic [1:0]              bresp,
    output logic [USER_BITS-1:0]    buser,
    output logic                    bvalid,
    input  logic                    bready,

    input  logic [WIDE_ID_BITS-1:0] arid,
    input  logic [ADDRESS_BITS-1:0] araddr,
    input  logic [7:0]              arlen,
    input  logic [2:0]              arsize,
    input  logic [1:0]              arburst,
    input  logic                    arlock,
    input  logic [3:0]              arcache,
    input  logic [2:0]              arprot,
    input  logic [3:0]              arqos,
    input  logic [3:0]              arregion,
    input  logic [USER_BITS-1:0]    aruser,
    input  logic                    arvalid,
    output logic                    arready,

    output logic [WIDE_ID_BITS-1:0] rid,
    output logic [DATA_BITS-1:0]    rdata,
    output logic [1:0]              rresp,
    output logic                    rlast,
    output logic [USER_BITS-1:0]    ruser,
    output logic                    rvalid,
    input  logic                    rready
);

  localparam int LANES = DATA_BITS / 8;
  localparam int PAGE_WORDS = 4096 / LANES;
  localparam int LITE = 3;
  localparam int SLOTS = 16;
  localparam int EARLY_BEATS = 8;

  // The test is a program, not hardware, and its slots' numbers are integers.
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off UNUSEDSIGNAL */
  // A simulator would unroll a loop up to a constant, and then take long to compile.
  int slots, lane_count;
  int cycle, reordered;
  logic [DATA_BITS-1:0] memory[PAGES*PAGE_WORDS];
  // By slot: an open transaction. A write's `beat` is above its `len` once it has all its data.
  logic open[SLOTS], write[SLOTS], lock[SLOTS];
  logic [1:0] burst[SLOTS];
  logic [WIDE_ID_BITS-1:0] id[SLOTS];
  logic [31:0] key[SLOTS];
  int age[SLOTS], page[SLOTS], offset[SLOTS], len[SLOTS], size[SLOTS], beat[SLOTS];
  int accepted, used;
  // A ring of the W beats that have not been written yet.
  logic [LANES+DATA_BITS-1:0] early[EARLY_BEATS];
  int early_first, early_beats;
  logic within_burst, sees_both;

  `include "cubenoc_test_draws.svh"

  // The oldest read, or write with or without all its data. With `like` at or above 0, only that slot's ID counts.
  function automatic int oldest(input logic is_write, input logic has_data, input int like);
    int found;
    found = -1;
    for (int s = 0; s < slots; s++) begin
      if (open[s] && write[s] == is_write && (beat[s] > len[s]) == has_data && (like < 0 || id[s] == id[like]) &&
          (found < 0 || age[s] < age[found]))
        found = s;
    end
    oldest = found;
  endfunction

  // The read or the write to answer, or -1.
  function automatic int choose(input logic is_write);
    int first, drawn;
    first = oldest(is_write, is_write, -1);
    drawn = kind_i == 1 ? oldest(is_write, is_write, draw(SLOTS)) : first;
    if (drawn >= 0 && drawn != first) reordered = reordered + 1;
    choose = drawn >= 0 || draw(2) == 0 ? drawn : first;
  endfunction

  function automatic int word_of(input int s);
    word_of = page[s] * PAGE_WORDS +
        cubenoc_pkg::beat_offset(offset[s], len[s], size[s], burst[s], beat[s]) / LANES;
  endfunction

  function automatic logic [1:0] response(input int s);
    if (kind_i == LITE) response = cubenoc_test_pkg::lite_response(4'(key[s] >> 4), offset[s] / LANES % 2 == 1);
    else response = cubenoc_test_pkg::response(4'(key[s] >> 4), lock[s], write[s] ? 1 : beat[s]);
  endfunction

  task automatic accept(input logic is_write, input logic [WIDE_ID_BITS-1:0] its_id,
                        input logic [ADDRESS_BITS-1:0] address, input logic [13:0] shape,
                        input logic [14:0] attributes, input logic [USER_BITS-1:0] user);
    logic [$clog2(SLOTS)-1:0] s;
    s = '0;
    while (open[s]) s = s + 1'b1;
    open[s] = 1'b1;
    write[s] = is_write;
    id[s] = its_id;
    offset[s] = 32'(address[11:0]);
    len[s] = 32'(shape[13:6]);
    size[s] = 32'(shape[5:3]);
    burst[s] = shape[2:1];
    lock[s] = shape[0];
    beat[s] = 0;
    age[s] = accepted;
    key[s] = cubenoc_test_pkg::mark(32'(its_id[WIDE_ID_BITS-1:ID_BITS]), offset[s] * 256 + len[s], 32'(its_id[ID_BITS-1:0]));
    page[s] = -1;
    for (int p = 0; p < pages_i; p++) if (page_list_i[p*96+32+:64] + 64'(offset[s]) === 64'(address)) page[s] = p;
    if (page[s] < 0) $fatal(1, "FAIL: cycle %0d: subordinate %0d: no manager uses address %h", cycle, number_i, address);
    if (kind_i == LITE) key[s] = 32'(attributes);
    if (kind_i == LITE ? len[s] != 0 || lock[s] : attributes !== cubenoc_test_pkg::attributes(15'(key[s])) ||
        user !== user_of(key[s]))
      $fatal(1, "FAIL: cycle %0d: subordinate %0d: a request is not as its manager made it", cycle, number_i);
    accepted = accepted + 1;
    used = used + 1;
  endtask

  task automatic take_w;
    if (wuser !== user_of(32'(wdata[7:0])))
      $fatal(1, "FAIL: cycle %0d: subordinate %0d: WUSER is not as its manager made it", cycle, number_i);
    early[(early_first+early_beats)%EARLY_BEATS] = {wstrb, wdata};
    early_beats = early_beats + 1;
    within_burst = !wlast;
  endtask

  task automatic write_beat;
    int s;
    logic [DATA_BITS-1:0] data, word;
    logic [LANES-1:0] strobes;
    s = oldest(1'b1, 1'b0, -1);
    if (s >= 0) begin
      {strobes, data} = early[early_first];
      word = memory[word_of(s)];
      for (int b = 0; b < lane_count; b++) if (strobes[b]) word[8*b+:8] = data[8*b+:8];
      if (kind_i == LITE || response(s) != cubenoc_pkg::RESP_SLVERR) memory[word_of(s)] = word;
      beat[s] = beat[s] + 1;
      early_first = (early_first + 1) % EARLY_BEATS;
      early_beats = early_beats - 1;
    end
  endtask

  task automatic answer(input logic is_write);
    int s;
    s = choose(is_write);
    if (s >= 0 && is_write) begin
      {bvalid, bid, bresp} <= {1'b1, id[s], response(s)};
      buser <= user_of(~key[s]);
    end else if (s >= 0) begin
      {rvalid, rid, rdata, rlast} <= {1'b1, id[s], memory[word_of(s)], beat[s] == len[s]};
      rresp <= response(s);
      ruser <= user_of(key[s] + beat[s]);
      beat[s] = beat[s] + 1;
    end
    if (s >= 0 && beat[s] > len[s]) begin
      open[s] = 1'b0;
      used = used - 1;
    end
  endtask

  task automatic start;
    slots = SLOTS;
    lane_count = LANES;
    random = cubenoc_test_pkg::mark(seed_i, number_i, 2);
    {cycle, reordered, accepted, used, early_first, early_beats, within_burst} = '0;
    for (int s = 0; s < slots; s++) begin
      open[s] = 1'b0;
      id[s]   = '0;
    end
    for (int w = 0; w < pages_i * PAGE_WORDS; w++) begin
      memory[w] = data_of(cubenoc_test_pkg::mark(page_list_i[w/PAGE_WORDS*96+:32], w % PAGE_WORDS, 0));
    end
  endtask

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      start;
      {arready, awready, wready, rvalid, bvalid} <= '0;
    end else begin
      stall_quarters = cubenoc_test_pkg::stall_quarters(~number_i, cycle);
      if (arvalid && arready)
        accept(1'b0, arid, araddr, {arlen, arsize, arburst, arlock}, {arcache, arprot, arqos, arregion}, aruser);
      if (awvalid && awready)
        accept(1'b1, awid, awaddr, {awlen, awsize, awburst, awlock}, {awcache, awprot, awqos, awregion}, awuser);
      if (wvalid && wready) take_w;
      if (early_beats > 0) write_beat;
      if (rready) rvalid <= 1'b0;
      if (bready) bvalid <= 1'b0;
      if (used > 0 && (!rvalid || rready)) begin
        if (goes()) answer(1'b0);
      end
      if (used > 0 && (!bvalid || bready)) begin
        if (goes()) answer(1'b1);
      end
      arready <= goes() && used < SLOTS - 1 && (kind_i != 0 || arvalid);
      if (kind_i == 0) begin
        sees_both = goes() && used < SLOTS - 1 && awvalid && wvalid && !awready && !wready && !within_burst;
        awready <= sees_both;
        wready  <= (goes() && within_burst) || sees_both;
      end else begin
        awready <= goes() && used < SLOTS - 1 && (kind_i == 1 || draw(4) == 0);
        wready  <= goes() && early_beats < EARLY_BEATS;
      end
      cycle = cycle + 1;
    end
    reordered_o <= reordered;
  end
  /* verilator lint_on UNUSEDSIGNAL */
  /* verilator lint_on BLKSEQ */

endmodule
