import { type ComponentProps, type ReactNode, useId } from "react";
import { cn } from "./cn";

interface CardProps extends Omit<ComponentProps<"section">, "title"> {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** Lets a table or a list reach the edges. */
  flush?: boolean;
}

export function Card({ title, description, actions, flush, className, children, ...props }: CardProps): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={title ? id : undefined}
      className={cn("min-w-0 overflow-clip rounded-lg border bg-surface", className)}
      {...props}
    >
      {title && (
        <div className={cn("flex flex-wrap items-center justify-between gap-2 px-4 pt-3", flush && "border-b pb-3")}>
          <div className="min-w-0 flex-1 basis-40">
            <h2 id={id} className="text-base font-semibold">
              {title}
            </h2>
            {description && <p className="text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {flush ? children : <div className={cn("p-4", title && "pt-3")}>{children}</div>}
    </section>
  );
}
