package reports

// Setup is how a job's runtime will run it, inherited settings included. What is not known is left out.
type Setup struct {
	Agent     string `json:"agent,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	Model     string `json:"model,omitempty"`
	// ModelFrom names the setting that the model is inherited from. It is empty if the job names its own.
	ModelFrom        string `json:"model_from,omitempty"`
	TimeLimitSeconds int    `json:"time_limit_seconds,omitzero"`
	Delivery         string `json:"delivery,omitempty"`
}

// Diagnosis is the kind of cause behind failing runs.
type Diagnosis string

// The diagnoses.
const (
	TimedOut       Diagnosis = "time-out"
	DeliveryFailed Diagnosis = "delivery"
	LoginFailed    Diagnosis = "login"
	QuotaSpent     Diagnosis = "quota"
	ModelFailed    Diagnosis = "model"
	ScriptFailed   Diagnosis = "script"
	Undiagnosed    Diagnosis = "unknown"
)
