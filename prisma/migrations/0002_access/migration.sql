-- Nothing says who entered the header values that are stored already, so they count as the staff's.
ALTER TABLE "endpoint" ADD COLUMN "entered_by_tenant" TEXT[] DEFAULT ARRAY[]::TEXT[];
UPDATE endpoint SET entered_by_tenant = '{url}' WHERE url_set_by_tenant;

-- Links that were made before their user last changed their password. Each was good for a fixed time.
DELETE FROM "pass" USING "auth_user", "auth_account"
WHERE "auth_user"."email" = "pass"."subject" AND "auth_account"."user_id" = "auth_user"."id"
  AND "auth_account"."updated_at" > "pass"."expires_at" - CASE "pass"."purpose"
    WHEN 'password_reset' THEN interval '24 hours'
    WHEN 'sign_in' THEN interval '1 hour'
  END;
