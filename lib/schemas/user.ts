import { z } from "zod";
import { type Role, roleSchema } from "./actor";
import { idSchema } from "./common";

export const PASSWORD_LENGTH = { min: 12, max: 128 };

const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.email("must be an email address").max(254, "must be at most 254 characters"));

const PASSWORD_RULE = `must be ${PASSWORD_LENGTH.min} to ${PASSWORD_LENGTH.max} characters`;
const passwordSchema = z.string().min(PASSWORD_LENGTH.min, PASSWORD_RULE).max(PASSWORD_LENGTH.max, PASSWORD_RULE);

export const accountSchema = z.strictObject({ email: emailSchema });
export const linkSchema = z.strictObject({ token: z.string() });

export const signInSchema = accountSchema.extend({ password: z.string() });
export const newPasswordSchema = accountSchema.extend({ password: passwordSchema });
export const changePasswordSchema = z.strictObject({ currentPassword: z.string(), newPassword: passwordSchema });
export const invitationSchema = accountSchema.extend({ role: roleSchema });
export const newUserSchema = invitationSchema.extend({ password: passwordSchema });
export const setupSchema = linkSchema.extend(newPasswordSchema.shape);
export const choosePasswordSchema = linkSchema.extend({ password: passwordSchema });
export const userIdSchema = z.strictObject({ id: idSchema });
export const roleChangeSchema = userIdSchema.extend({ role: roleSchema });

export interface User {
  id: string;
  email: string;
  role: Role;
}

export interface Team {
  users: (User & { createdAt: string })[];
  invitations: { email: string; role: Role; expiresAt: string }[];
}
