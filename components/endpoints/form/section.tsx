import { Fragment, type ReactNode, useId } from "react";

/** The class of a field that shares its row, where the screen is wide enough. */
export const HALF_ROW = "sm:col-span-1!";

interface Props {
  title: string;
  description: string;
  /** By the name of the setting, in the order shown. */
  fields: Record<string, ReactNode>;
}

export function Section({ title, description, fields }: Props): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      className="grid grid-cols-1 gap-x-10 gap-y-4 border-b p-4 md:grid-cols-[14rem_minmax(0,1fr)] md:p-6"
    >
      <div>
        <h2 id={id} className="text-base font-semibold">
          {title}
        </h2>
        <p className="text-muted">{description}</p>
      </div>
      <div className="grid grid-cols-1 gap-4 *:col-span-full sm:grid-cols-2">
        {Object.entries(fields).map(([name, field]) => (
          <Fragment key={name}>{field}</Fragment>
        ))}
      </div>
    </section>
  );
}
