import { FormField } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import { payloadFormatSchema } from "@/lib/schemas/endpoint";
import { PAYLOAD_FORMATS } from "../payload-formats";
import { HeadersField, type HeadersProps } from "./headers-field";
import { HALF_ROW } from "./section";

export function requestFields(props: HeadersProps) {
  const { draft, faults, editing, set } = props;
  return {
    payloadFormat: (
      <FormField className={HALF_ROW} label="Payload format" hint={PAYLOAD_FORMATS[draft.payloadFormat].body}>
        <Select
          value={draft.payloadFormat}
          onChange={(event) => set({ payloadFormat: payloadFormatSchema.parse(event.target.value) })}
        >
          {Object.entries(PAYLOAD_FORMATS).map(([format, { label }]) => (
            <option key={format} value={format}>
              {label}
            </option>
          ))}
        </Select>
      </FormField>
    ),
    timeoutSeconds: (
      <FormField
        className={HALF_ROW}
        label="Timeout in seconds"
        error={faults.timeoutSeconds}
        hint="How long to wait for a status, from 1 to 30."
      >
        <Input
          inputMode="numeric"
          value={draft.timeoutSeconds}
          onChange={(event) => set({ timeoutSeconds: event.target.value })}
        />
      </FormField>
    ),
    headers: <HeadersField {...props} />,
    secret: !editing && (
      <FormField
        label="Signing secret"
        error={faults.secret}
        hint="Leave it empty to have one made, or bring the one the receiver already has."
      >
        <Input
          value={draft.secret}
          onChange={(event) => set({ secret: event.target.value })}
          placeholder="whsec_…"
          className="font-mono"
        />
      </FormField>
    ),
  };
}
