// Finds the region of the address map that holds a page of 4 KiB, and the page's number within it.
//
// Region r has slice r of the three lists. One whose size is a power of two and divides its base costs
// only a comparison of the upper bits. Any other needs a subtractor.
module cubenoc_address_decoder #(
    parameter int                             REGIONS     = 1,
    parameter int                             PAGE_BITS   = 20,
    parameter int                             TARGET_BITS = 4,
    parameter logic [REGIONS*PAGE_BITS-1:0]   FIRST_PAGES = '0,
    parameter logic [REGIONS*PAGE_BITS-1:0]   LAST_PAGES  = '0,
    parameter logic [REGIONS*TARGET_BITS-1:0] TARGETS     = '0
) (
    input  logic [PAGE_BITS-1:0]   page_i,
    output logic                   mapped_o,
    output logic [TARGET_BITS-1:0] target_o,
    output logic [PAGE_BITS-1:0]   page_o
);

  localparam int FOUND_BITS = 1 + TARGET_BITS + PAGE_BITS;

  // By region: the three outputs if it holds the page, and else 0.
  logic [REGIONS*FOUND_BITS-1:0] found;
  logic [FOUND_BITS-1:0] any;

  for (genvar r = 0; r < REGIONS; r++) begin : g_region
    localparam logic [PAGE_BITS-1:0] FIRST = FIRST_PAGES[r*PAGE_BITS+:PAGE_BITS];
    localparam logic [PAGE_BITS-1:0] SPAN = LAST_PAGES[r*PAGE_BITS+:PAGE_BITS] - FIRST;
    localparam logic [PAGE_BITS-1:0] PAGES = SPAN + 1'b1;
    logic [PAGE_BITS-1:0] page;
    logic holds;

    if ((SPAN & (PAGES | FIRST)) == '0) begin : g_aligned
      assign page  = page_i & SPAN;
      assign holds = (page_i & ~SPAN) == FIRST;
    end else begin : g_anywhere
      assign page  = page_i - FIRST;
      assign holds = page <= SPAN;
    end

    assign found[r*FOUND_BITS+:FOUND_BITS] = holds ? {1'b1, TARGETS[r*TARGET_BITS+:TARGET_BITS], page} : '0;
  end

  always_comb begin
    any = '0;
    for (int r = 0; r < REGIONS; r++) any = any | found[r*FOUND_BITS+:FOUND_BITS];
  end

  assign {mapped_o, target_o, page_o} = any;

endmodule
