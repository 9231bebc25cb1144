"""Support vector machines: trained by scikit-learn, stored as arrays and scored here."""
