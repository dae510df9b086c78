import type { Instance } from "./instance";

const TIME_COLUMNS = `
  SELECT table_name AS name, string_agg(format('%1$I = %1$I - $1::interval', column_name), ', ') AS changes
  FROM information_schema.columns
  WHERE table_schema = current_schema() AND data_type = 'timestamp with time zone'
    AND table_name IN ('endpoint_health', 'queued_delivery', 'lane')
  GROUP BY table_name`;

/** Moves every time in the queue and in endpoints' health into the past, as if nothing had run for that long. */
export async function letPass({ runtime: { pool } }: Instance, interval: string): Promise<void> {
  const { rows } = await pool.query(TIME_COLUMNS);
  for (const { name, changes } of rows) await pool.query(`UPDATE ${name} SET ${changes}`, [interval]);
}
