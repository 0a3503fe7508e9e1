// Holds both sides of an AXI4 port to the protocol, in any simulator. All its pins are inputs. A broken
// rule ends the simulation with $fatal, and the message has the checker's path.
module cubenoc_axi_checker #(
    parameter int DATA_BITS    = 128,
    parameter int ADDRESS_BITS = 32,
    parameter int ID_BITS      = 4,
    parameter int USER_BITS    = 1,
    // The most reads, and the most writes, that can be open on this port.
    parameter int OUTSTANDING  = 16,
    // As in cubenoc_channel_checker.
    parameter int PATIENCE     = 100000
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,

    input  logic [ID_BITS-1:0]      awid,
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
    input  logic                    awready,

    input  logic [DATA_BITS-1:0]    wdata,
    input  logic [DATA_BITS/8-1:0]  wstrb,
    input  logic                    wlast,
    input  logic [USER_BITS-1:0]    wuser,
    input  logic                    wvalid,
    input  logic                    wready,

    input  logic [ID_BITS-1:0]      bid,
    input  logic [1:0]              bresp,
    input  logic [USER_BITS-1:0]    buser,
    input  logic                    bvalid,
    input  logic                    bready,

    input  logic [ID_BITS-1:0]      arid,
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
    input  logic                    arready,

    input  logic [ID_BITS-1:0]      rid,
    input  logic [DATA_BITS-1:0]    rdata,
    input  logic [1:0]              rresp,
    input  logic                    rlast,
    input  logic [USER_BITS-1:0]    ruser,
    input  logic                    rvalid,
    input  logic                    rready
);

`ifndef SYNTHESIS
  localparam int LANES = DATA_BITS / 8;
  localparam int REQUEST_BITS = cubenoc_pkg::request_bits(ID_BITS, ADDRESS_BITS, USER_BITS);
  localparam int EARLY_BEATS = 2048;

  // The checker is a program, not hardware.
  /* verilator lint_off BLKSEQ */
  // The open reads and writes, oldest first. The first `written` writes have all their data.
  int reads, writes, written;
  logic [ID_BITS-1:0] read_id[OUTSTANDING], write_id[OUTSTANDING];
  logic read_lock[OUTSTANDING], write_lock[OUTSTANDING];
  int read_len[OUTSTANDING], read_seen[OUTSTANDING];
  int write_offset[OUTSTANDING], write_len[OUTSTANDING], write_size[OUTSTANDING];
  logic [1:0] write_burst[OUTSTANDING];
  // A ring of the W beats that have not met their request yet, and the beats that the next write has had.
  logic [LANES:0] early[EARLY_BEATS];
  int early_first, early_beats, write_seen;
  logic r_owed_q, b_owed_q, w_owed_q, aw_owed_q;

  task automatic check_request(input logic [15:0] name, input int offset, input int len, input int size,
                               input logic [1:0] burst, input logic lock, input logic [3:1] cache);
    int bytes;
    bytes = (len + 1) << size;
    if (burst == 2'd3) $fatal(1, "FAIL: %m: %sBURST has the reserved value", name);
    if (1 << size > LANES) $fatal(1, "FAIL: %m: %sSIZE is wider than the bus", name);
    if (burst == cubenoc_pkg::BURST_INCR && (offset >> size << size) + bytes > 4096)
      $fatal(1, "FAIL: %m: a burst on %s crosses a boundary of 4 KiB", name);
    if (burst == cubenoc_pkg::BURST_FIXED && len > 15)
      $fatal(1, "FAIL: %m: a FIXED burst on %s has more than 16 beats", name);
    if (burst == cubenoc_pkg::BURST_WRAP && len != 1 && len != 3 && len != 7 && len != 15)
      $fatal(1, "FAIL: %m: a WRAP burst on %s does not have 2, 4, 8 or 16 beats", name);
    if (burst == cubenoc_pkg::BURST_WRAP && offset % (1 << size) != 0)
      $fatal(1, "FAIL: %m: a WRAP burst on %s is not aligned to its size", name);
    if (lock && (len > 15 || bytes > 128 || (bytes & bytes - 1) != 0 || offset % bytes != 0))
      $fatal(1, "FAIL: %m: an exclusive access on %s is too long, or is no aligned power of two", name);
    if (!cache[1] && cache[3:2] != '0) $fatal(1, "FAIL: %m: %sCACHE has a reserved value", name);
  endtask

  // R belongs to the oldest read with its ID.
  task automatic check_r;
    int oldest;
    logic fits_later;
    oldest = -1;
    for (int n = reads - 1; n >= 0; n--) if (read_id[n] === rid) oldest = n;
    if (oldest < 0) $fatal(1, "FAIL: %m: RVALID is high, but no read with that RID is open");
    if (rlast !== (read_seen[oldest] == read_len[oldest])) begin
      fits_later = 1'b0;
      for (int n = oldest + 1; n < reads; n++) begin
        if (read_id[n] == rid && (rlast ? read_len[n] == read_seen[oldest] : read_len[n] > read_seen[oldest]))
          fits_later = 1'b1;
      end
      if (fits_later) $fatal(1, "FAIL: %m: RLAST fits a later read with that ID, which is out of order");
      else $fatal(1, "FAIL: %m: RLAST does not mark the last beat of the read");
    end
    if (rresp == cubenoc_pkg::RESP_EXOKAY && !read_lock[oldest])
      $fatal(1, "FAIL: %m: RRESP is EXOKAY for a read that is not exclusive");
    if (rready) read_seen[oldest] = read_seen[oldest] + 1;
    if (rready && rlast) begin
      reads = reads - 1;
      for (int n = oldest; n < reads; n++) begin
        {read_id[n], read_lock[n]} = {read_id[n+1], read_lock[n+1]};
        {read_len[n], read_seen[n]} = {read_len[n+1], read_seen[n+1]};
      end
    end
  endtask

  task automatic check_b;
    int oldest;
    oldest = -1;
    for (int n = written - 1; n >= 0; n--) if (write_id[n] === bid) oldest = n;
    if (oldest < 0) $fatal(1, "FAIL: %m: BVALID is high, but no write with that BID has its AW and last W");
    if (bresp == cubenoc_pkg::RESP_EXOKAY && !write_lock[oldest])
      $fatal(1, "FAIL: %m: BRESP is EXOKAY for a write that is not exclusive");
    if (bready) begin
      writes  = writes - 1;
      written = written - 1;
      for (int n = oldest; n < writes; n++) begin
        {write_id[n], write_lock[n], write_burst[n]} = {write_id[n+1], write_lock[n+1], write_burst[n+1]};
        {write_offset[n], write_len[n], write_size[n]} = {write_offset[n+1], write_len[n+1], write_size[n+1]};
      end
    end
  endtask

  // W has no ID, so beats meet their requests in order.
  task automatic check_w(input logic last, input logic [LANES-1:0] strobes);
    int lane;
    if (last !== (write_seen == write_len[written]))
      $fatal(1, "FAIL: %m: WLAST does not mark the last beat of the write");
    lane = cubenoc_pkg::beat_offset(write_offset[written], write_len[written], write_size[written],
                                    write_burst[written], write_seen) % LANES;
    // A beat reaches from its address to the next multiple of its size.
    if (strobes >> 8'(lane) << 8'(lane) != strobes || strobes >> 8'((lane | (1 << write_size[written]) - 1) + 1) != '0)
      $fatal(1, "FAIL: %m: WSTRB is high for a byte that the beat does not address");
    write_seen = last ? 0 : write_seen + 1;
    written = written + 32'(last);
  endtask

  task automatic check_requests;
    if ((arvalid && arready && reads == OUTSTANDING) || (awvalid && awready && writes == OUTSTANDING) ||
        early_beats == EARLY_BEATS)
      $fatal(1, "FAIL: %m: more transactions are open than this checker can follow");
    if (arvalid && arready) begin
      check_request("AR", 32'(araddr[11:0]), 32'(arlen), 32'(arsize), arburst, arlock, arcache[3:1]);
      {read_id[reads], read_lock[reads], read_len[reads], read_seen[reads]} = {arid, arlock, 32'(arlen), 32'd0};
      reads = reads + 1;
    end
    if (awvalid && awready) begin
      check_request("AW", 32'(awaddr[11:0]), 32'(awlen), 32'(awsize), awburst, awlock, awcache[3:1]);
      {write_id[writes], write_lock[writes], write_burst[writes]} = {awid, awlock, awburst};
      {write_offset[writes], write_len[writes], write_size[writes]} = {32'(awaddr[11:0]), 32'(awlen), 32'(awsize)};
      writes = writes + 1;
    end
    if (wvalid && wready) begin
      early[(early_first+early_beats)%EARLY_BEATS] = {wlast, wstrb};
      early_beats = early_beats + 1;
    end
    while (early_beats > 0 && written < writes) begin
      check_w(early[early_first][LANES], early[early_first][LANES-1:0]);
      early_first = (early_first + 1) % EARLY_BEATS;
      early_beats = early_beats - 1;
    end
  endtask

  // Responses come first, since none may answer a handshake of its own cycle.
  always @(posedge clk_i) begin
    if (!rst_ni) begin
      {reads, writes, written, early_first, early_beats, write_seen} = '0;
    end else begin
      if (rvalid) check_r;
      if (bvalid) check_b;
      check_requests;
    end
    r_owed_q  <= reads > 0;
    b_owed_q  <= written > 0;
    w_owed_q  <= written < writes || (awvalid && early_beats == 0);
    aw_owed_q <= early_beats > 0 || (wvalid && written == writes);
  end
  /* verilator lint_on BLKSEQ */

  cubenoc_channel_checker #(.DATA_BITS(REQUEST_BITS), .FREE_BITS(USER_BITS), .PATIENCE(PATIENCE)) u_aw (
      .clk_i, .rst_ni, .valid_i(awvalid), .ready_i(awready), .owed_i(aw_owed_q),
      .data_i({awid, awaddr, awlen, awsize, awburst, awlock, awcache, awprot, awqos, awregion, awuser})
  );
  cubenoc_channel_checker #(
      .DATA_BITS(1 + LANES + USER_BITS + DATA_BITS), .FREE_BITS(USER_BITS + DATA_BITS), .PATIENCE(PATIENCE)
  ) u_w (
      .clk_i, .rst_ni, .valid_i(wvalid), .ready_i(wready), .owed_i(w_owed_q),
      .data_i({wlast, wstrb, wuser, wdata})
  );
  cubenoc_channel_checker #(.DATA_BITS(ID_BITS + 2 + USER_BITS), .FREE_BITS(USER_BITS), .PATIENCE(PATIENCE)) u_b (
      .clk_i, .rst_ni, .valid_i(bvalid), .ready_i(bready), .owed_i(b_owed_q),
      .data_i({bid, bresp, buser})
  );
  cubenoc_channel_checker #(.DATA_BITS(REQUEST_BITS), .FREE_BITS(USER_BITS), .PATIENCE(PATIENCE)) u_ar (
      .clk_i, .rst_ni, .valid_i(arvalid), .ready_i(arready), .owed_i(1'b0),
      .data_i({arid, araddr, arlen, arsize, arburst, arlock, arcache, arprot, arqos, arregion, aruser})
  );
  cubenoc_channel_checker #(
      .DATA_BITS(ID_BITS + 3 + USER_BITS + DATA_BITS), .FREE_BITS(USER_BITS + DATA_BITS), .PATIENCE(PATIENCE)
  ) u_r (
      .clk_i, .rst_ni, .valid_i(rvalid), .ready_i(rready), .owed_i(r_owed_q),
      .data_i({rid, rresp, rlast, ruser, rdata})
  );
`endif

endmodule
