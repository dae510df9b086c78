import { PASSWORD } from "@/e2e/support/sign-in";
import { LONG_AGO, type World } from "./world";

export type Caller = "support" | "portal" | "operator" | "admin";

/** Who may use a door, and a request to it that is good in a given world. */
export type Rule = [allowed: Caller[], input: (world: World) => Record<string, unknown>];

const ADMIN: Caller[] = ["admin"];
const OPERATOR: Caller[] = ["operator", "admin"];
const EDITOR: Caller[] = ["portal", ...OPERATOR];
const STAFF: Caller[] = ["support", ...OPERATOR];
const ANYONE: Caller[] = ["portal", ...STAFF];

const nothing = () => ({});
const endpoint = (world: World) => ({ id: world.endpoint });
const event = (world: World) => ({ id: world.event });
const tenant = (world: World) => ({ tenant: world.tenant });

/** They take a password or a one-time link instead of a session, or end one. */
export const ENTRANCES = [
  "signIn",
  "createFirstAdmin",
  "acceptInvitation",
  "redeemSignInLink",
  "enterPortal",
  "signOut",
];

export const RULES: Record<string, Rule> = {
  "action createEndpointAction": [EDITOR, (w) => ({ tenant: w.tenant, url: "https://receiver.test/hooks" })],
  "action updateEndpointAction": [EDITOR, (w) => ({ id: w.endpoint, changes: { timeoutSeconds: 5 } })],
  "action deleteEndpointAction": [EDITOR, endpoint],
  "action revealSecretAction": [EDITOR, endpoint],
  "action rotateSecretAction": [EDITOR, endpoint],
  "action pingEndpointAction": [ANYONE, endpoint],
  "action startRecoveryAction": [ANYONE, (w) => ({ id: w.endpoint, request: { since: LONG_AGO } })],
  "action cancelRecoveryAction": [ANYONE, (w) => ({ id: w.recovery })],

  "action replayDeliveryAction": [ANYONE, (w) => ({ id: w.failed })],
  "action replayEachAction": [ANYONE, (w) => ({ ids: [w.failed] })],
  "action retryDeliveryAction": [ANYONE, (w) => ({ id: w.pending })],
  "action cancelDeliveryAction": [EDITOR, (w) => ({ id: w.pending })],
  "action resendEventAction": [ANYONE, (w) => ({ id: w.event, webhookId: w.endpoint })],
  "action erasePayloadAction": [ADMIN, event],
  "action publishEventAction": [OPERATOR, (w) => ({ tenant: w.tenant, type: "trial", data: "{}" })],
  "action putEventTypeAction": [OPERATOR, () => ({ type: "trial", example: "{}" })],

  "action createKeyAction": [ADMIN, () => ({ name: "trial" })],
  "action revokeKeyAction": [ADMIN, (w) => ({ id: w.key })],
  "action inviteUserAction": [ADMIN, (w) => ({ email: w.invited, role: "admin" })],
  "action withdrawInvitationAction": [ADMIN, (w) => ({ email: w.invited })],
  "action changeRoleAction": [ADMIN, (w) => ({ id: w.user, role: "admin" })],
  "action createResetLinkAction": [ADMIN, (w) => ({ id: w.user })],
  "action removeUserAction": [ADMIN, (w) => ({ id: w.user })],
  "action changePasswordAction": [STAFF, () => ({ currentPassword: PASSWORD, newPassword: PASSWORD })],
  "action createPortalLinkAction": [OPERATOR, tenant],
  "action endPortalAccessAction": [OPERATOR, tenant],

  "read firstSteps": [ANYONE, nothing],
  "read endpoint": [ANYONE, endpoint],
  "read diagnosis": [ANYONE, endpoint],
  "read customerReport": [ANYONE, endpoint],
  "read endpointActivity": [ANYONE, endpoint],
  "read filterPreview": [ANYONE, tenant],
  "read latestRecovery": [ANYONE, endpoint],
  "read recoveryPreview": [ANYONE, (w) => ({ id: w.endpoint, since: LONG_AGO, until: null })],

  "read overview": [ANYONE, nothing],
  "read series": [ANYONE, (w) => ({ webhookId: w.endpoint })],
  "read endpointRows": [ANYONE, tenant],
  "read search": [ANYONE, (w) => ({ text: w.mark })],
  "read deliveries": [ANYONE, tenant],
  "read heldDeliveries": [ANYONE, (w) => ({ ids: [w.failed, w.pending] })],
  "read delivery": [ANYONE, (w) => ({ id: w.failed })],
  "read events": [ANYONE, tenant],
  "read event": [ANYONE, event],
  "read routing": [ANYONE, event],
  "read eventTypes": [ANYONE, nothing],
  "GET app/api/export/deliveries/route.ts": [ANYONE, tenant],

  "read apiKeys": [ADMIN, nothing],
  "read team": [ADMIN, nothing],
  "read auditLog": [ADMIN, nothing],
  "read alertDestinations": [ADMIN, nothing],
};
