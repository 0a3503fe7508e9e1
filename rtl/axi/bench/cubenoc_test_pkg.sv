// What the two ends of a test transaction both know, so that each can check the other's signals.
package cubenoc_test_pkg;

  function automatic logic [31:0] stir(input logic [31:0] word);
    logic [31:0] half;
    half = (word ^ (word >> 16)) * 32'h9e3779b1 + 1;
    half = (half ^ (half >> 15)) * 32'h85ebca6b;
    stir = half ^ (half >> 13);
  endfunction

  function automatic logic [31:0] mark(input int a, input int b, input int c);
    mark = stir(stir(stir(a) + b) + c);
  endfunction

  // A request's cache, prot, qos and region, from the top down. Its cache is never a reserved value.
  function automatic logic [14:0] attributes(input logic [14:0] key);
    attributes = key[12] ? key : {2'b00, key[12:0]};
  endfunction

  // A subordinate fails every write of the highest qos, and the odd beats of such a read.
  function automatic logic [1:0] response(input logic [3:0] qos, input logic lock, input int beat);
    if (qos == '1 && beat % 2 == 1) response = cubenoc_pkg::RESP_SLVERR;
    else response = lock ? cubenoc_pkg::RESP_EXOKAY : cubenoc_pkg::RESP_OKAY;
  endfunction

  // An AXI4-Lite subordinate sees no bursts. With the highest qos it reports an error in the odd words
  // of its bus, but writes them all the same.
  function automatic logic [1:0] lite_response(input logic [3:0] qos, input logic odd_word);
    lite_response = qos == '1 && odd_word ? cubenoc_pkg::RESP_SLVERR : cubenoc_pkg::RESP_OKAY;
  endfunction

  // Of 4, the chance that a part stalls a channel. It changes every 256 cycles, and is often 0.
  function automatic int stall_quarters(input int who, input int cycle);
    int drawn;
    drawn = mark(who, cycle / 256, 0) % 6;
    stall_quarters = drawn > 3 ? 0 : drawn;
  endfunction

endpackage
