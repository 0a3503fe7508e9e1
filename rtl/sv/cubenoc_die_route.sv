// Keeps adaptive routing off the links between dies, whose ports DIE_PORTS names.
//
// A head may take an adaptive VC only if no other packet is ahead of it there, or it could lose its
// way to an escape VC. The credits of a link between dies do not tell that, since the link has
// queues of its own. So only escape routes cross such a link, and they share all its VCs.
module cubenoc_die_route #(
    parameter int          PORTS     = 5,
    parameter int          VCS       = 4,
    parameter logic [63:0] DIE_PORTS = 64'h1
) (
    input  logic [PORTS-1:0] ports_i,
    input  logic [PORTS-1:0] adaptive_ports_i,
    input  logic [VCS-1:0]   vcs_i,
    // The VCs of a head that cannot adapt.
    input  logic [VCS-1:0]   escape_vcs_i,
    output logic [PORTS-1:0] adaptive_ports_o,
    output logic [VCS-1:0]   vcs_o
);

  localparam logic [PORTS-1:0] WITHIN_DIE = ~DIE_PORTS[PORTS-1:0];

  assign adaptive_ports_o = adaptive_ports_i & WITHIN_DIE;
  assign vcs_o = (ports_i & WITHIN_DIE) == '0 ? escape_vcs_i : vcs_i;

endmodule
