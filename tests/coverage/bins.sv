// Functional coverage: the corners that the tests must reach, each bound into its block.
// verilator lint_off DECLFILENAME
`define BIN(name, block, condition)                                                       \
  module bin_``name (input logic clk_i, input logic hit_i);                               \
    name: cover property (@(posedge clk_i) hit_i);                                        \
  endmodule                                                                               \
  bind tandem_``block bin_``name u_``name (.clk_i, .hit_i(!rst_i && (condition)));

// Ports
`BIN(fixed_burst_split, host_split, valid_i && ready_o && fixed && left != 0)
`BIN(wrap_within_a_line, host_split, valid_i && ready_o && wrap && left == 0)
`BIN(wrap_split, host_split, valid_i && ready_o && wrap && left != 0)
`BIN(longest_burst, host_split, valid_i && ready_o && len_i == 255)
`BIN(narrow_unaligned, host_split,
     valid_i && ready_o && int'(size) < WordBits && addr_i[0] && size != 0)
`BIN(out_of_slots, host_channel, piece_valid && !slot_valid)
`BIN(finished_behind_its_id, host_order, |(finished_q & waiting_q))
`BIN(linked_as_predecessor_leaves, host_order, |(linked & taken))
`BIN(error_handed_on, host_order, take && |(handing_on & error_q))
`BIN(finished_then_failed, host_order, take && failed_i && !pick_error)

// The commit point
`BIN(commits_back_to_back, map_commit, commit && commit_o.valid)
`BIN(outside_the_windows, map_commit, valid_q && verdict == VerdictDecerr && !confined_q)
`BIN(outside_its_range, map_commit, |trespass_o)
`BIN(after_a_fault, map_commit, valid_q && verdict == VerdictSlverr)
`BIN(waits_for_its_fill, map_commit, refuse && verdict == VerdictWaitFill)
`BIN(waits_for_the_table, map_commit, refuse && verdict == VerdictWaitTable)
`BIN(gives_way_to_the_senior, map_commit, refuse && !cached && !table_busy_i && !table_free)
`BIN(waits_for_a_lock, map_commit, refuse && verdict == VerdictWaitLock)
`BIN(waits_for_its_budget, map_commit, refuse && verdict == VerdictWaitQos)
`BIN(waits_for_dram, map_commit, refuse && verdict == VerdictWaitDram)
`BIN(waits_for_nvm, map_commit, refuse && verdict == VerdictWaitNvm)
`BIN(takes_the_seniors_room, map_commit, commit && !room_i[frame_o.nvm])
`BIN(voids_a_younger_lookup, map_commit, voided)
`BIN(reads_a_moved_line, map_commit, commit && moved_q && !index_q[0])
`BIN(writes_a_moved_line, map_commit, commit && moved_q && index_q[0])
`BIN(hits_during_a_fill, map_commit, commit && table_busy_i)

// The table
`BIN(evicts_a_page_in_mid_swap, map, table_count && table_count_op.notify == NotifyEvict &&
     swap_i.active && u_table.victim_q.key == {SpaceVolatile, swap_i.page_a})
`BIN(fills_a_placed_page, map_table, act && state_q == Install && !hit_q && allocate && fill.placed)
`BIN(remaps_a_cached_page, map_table, act && state_q == Install && remap && hit_q)
`BIN(remaps_an_evicted_page, map_table, act && state_q == Install && remap && !hit_q && !owner)
`BIN(damaged_record, map, bad_record)
`BIN(damaged_tag, map, bad_tag && servable)
`BIN(counts_forwarded, map_counters, from_update_q && select_q.op.store)
`BIN(count_saturates, map_counters,
     access_o.valid && (&access_o.counts.reads || &access_o.counts.writes))

// Swaps
`BIN(swap_within_dram, swap_engine, done_o && !frame_a_q.nvm && !frame_b_q.nvm)
`BIN(swap_within_nvm, swap_engine, done_o && frame_a_q.nvm && frame_b_q.nvm)
`BIN(swap_across_tiers, swap_engine, done_o && frame_a_q.nvm != frame_b_q.nvm)
`BIN(swap_of_a_pinned_page, swap_engine, state_q == Peek && probe_done_i && probe_result_i.pinned)
`BIN(fault_in_a_copy, swap_engine, state_q == Copy && failed_i)
`BIN(copy_window_full, swap_copy, &busy_q)
`BIN(copy_throttled, swap_copy, wanting_o && !open_i)
`BIN(epoch_ends_while_planning, swap, tick_i && planning)

// Wear leveling
`BIN(write_meets_a_moving_line, wear_path, valid_q[2] && held && !hold_writes_i)
`BIN(read_passes_a_moving_line, wear_path, leave && locked_i && place == locked_place_i)
`BIN(translated_with_old_pointers, wear_path, valid_q[2] && stale)
`BIN(writes_wait_for_moves, wear_path, valid_q[2] && held && hold_writes_i)
`BIN(gap_wraps, wear_move, store_o && gap == size)
`BIN(error_in_a_move, wear_move, stopped_o)
`BIN(superblock_renewed, wear_mount, state_q == Write && phase_q == Renew)
`BIN(format_after_a_refusal, wear_mount, state_q == Refused && format_i)

// The scheduler
`BIN(writes_combined, schedule_window, joins)
`BIN(joins_a_group, schedule_window, joins && last_q != head_q)
`BIN(window_full, schedule_window, &queued_q)
`BIN(pick_cannot_go, schedule_window, picked_q && !send_o)
`BIN(group_fails, schedule, part_acked && error_q)
`BIN(turned_off_while_holding, schedule, settings_i.mode == ScheduleOff && !empty)
`BIN(write_overdue, schedule_pick,
     settings_i.mode == ScheduleReadFirst && |(first & writes_q & ~own_q))
`BIN(tenant_deep_in_debt, schedule_pick, |(barred & waiting))

// Back ends
`BIN(nvm_answer_yields, media, yield_o)
`BIN(read_waits_for_a_write, media_axi, valid_q && !req_q.write && being_written)
`BIN(write_waits_for_a_read, media_axi, valid_q && req_q.write && being_read)
`BIN(medium_has_its_fill, media_axi, valid_q && (req_q.write ? writes_full : reads_full))
`BIN(error_goes_first, media_emulator, |(ripe_q & stored_q & ~eligible))
`BIN(two_cell_writes_for_one, media_emulator, valid_q && evicts_q && job_q.flushes)
`BIN(lane_full, media_litedram, req_valid_i && !room[lane])
`BIN(write_words_run_out, media_litedram, req_valid_i && req_i.write && wdata_valid_i && !word_free)
`BIN(spi_request_fails, media_spi, ack_valid_o && failed)

// Registers
`BIN(read_and_write_contend, regs_port,
     !busy_q && s_axil_arvalid && s_axil_awvalid && s_axil_wvalid)
`BIN(illegal_value, regs_port, refused_o && illegal_q)
`BIN(write_while_locked, regs_port, refused_o && barred_q && locked_i)
`BIN(drained_after_a_fault, regs_control, drained_o && faulty)
