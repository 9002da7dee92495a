import { NOW } from "./commit-function.js"

/** Part of format 1, whose processes call it. It appends to a run if every expectation holds. */
export const appendFunction = (p: string): string => `
  CREATE FUNCTION ${p}append(
    run_id text, run_epoch bigint, run_seq bigint, statuses text[], clock bigint,
    ids text[], kinds text[], sources text[], payloads text[], labels text[])
  RETURNS TABLE (new_seq bigint, new_at bigint) LANGUAGE plpgsql
  SET lock_timeout = '2s' SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
  DECLARE head record;
  BEGIN
    SELECT num, epoch, status, last_seq, updated_at INTO head FROM ${p}runs WHERE id = run_id FOR UPDATE;
    IF NOT FOUND OR head.epoch <> run_epoch OR head.last_seq <> run_seq OR head.status <> ALL (statuses) THEN
      RETURN;
    END IF;
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    new_seq := head.last_seq + cardinality(ids);
    new_at := greatest(head.updated_at, coalesce(clock, ${NOW}));
    UPDATE ${p}runs SET last_seq = new_seq, updated_at = new_at, updated_second = new_at / 1000 WHERE num = head.num;
    INSERT INTO ${p}events (position, at, id, kind, source, payload)
      SELECT (head.num << 32) | (head.last_seq + e.n), new_at, e.id, e.kind, e.source, e.payload
      FROM unnest(ids, kinds, sources, payloads) WITH ORDINALITY e (id, kind, source, payload, n);
    IF labels IS NOT NULL THEN
      INSERT INTO ${p}labels (label, run) SELECT unnest(labels), head.num ON CONFLICT DO NOTHING;
    END IF;
    RETURN NEXT;
  END $$`
